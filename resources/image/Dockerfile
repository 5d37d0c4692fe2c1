# The image that jobs run in under `mode = "docker"`:
#
#   podman build -t localhost/boxseat-job:latest resources/image
#
# Boxseat itself needs only sh, chmod, mkfifo, git and Node 22 or later. Add the toolchains that your
# buyers need: a job cannot install system packages.
FROM docker.io/library/node:24-bookworm-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      build-essential ca-certificates curl git jq procps python3 python3-pip python3-venv \
      ripgrep unzip \
 && rm -rf /var/lib/apt/lists/*

RUN npm install --global \
      @agentclientprotocol/claude-agent-acp@0.101.0 \
      @agentclientprotocol/codex-acp@2.13.0 \
 && npm cache clean --force

# Boxseat chooses the uids. These entries give them names, which some tools ask for.
RUN useradd --uid 61001 --no-create-home --home-dir /box/home job \
 && useradd --uid 61002 --no-create-home --home-dir /box/gitWorker gitWorker

USER job
