# The image that jobs run in under `mode = "docker"`:
#
#   podman build -t localhost/boxseat-job:latest resources/image
#
# Boxseat itself needs only sh, chmod, mkfifo, git and Node 22 or later. The rest is Python, Rust, Go
# and a JDK. Add what else your buyers need: a job cannot install system packages.
FROM docker.io/library/golang:1-bookworm AS go

FROM docker.io/library/rust:1-slim-bookworm AS rust
RUN rustup component add clippy rustfmt && mv "$(rustc --print sysroot)" /opt/rust

FROM docker.io/library/node:24-bookworm-slim

RUN apt-get update \
 && apt-get install --yes --no-install-recommends \
      build-essential ca-certificates curl git jq libssl-dev pkg-config procps ripgrep unzip \
      python-is-python3 python3-dev python3-pip python3-venv \
      default-jdk-headless maven \
 && rm -rf /var/lib/apt/lists/*

# Linked into /usr/local/bin, so that they work with none of the image's variables.
COPY --from=go /usr/local/go /usr/local/go
COPY --from=rust /opt/rust /opt/rust
RUN ln --symbolic /usr/local/go/bin/* /opt/rust/bin/* /usr/local/bin/

RUN npm install --global \
      pnpm@10 \
      @agentclientprotocol/claude-agent-acp@0.101.0 \
      @agentclientprotocol/codex-acp@2.13.0 \
 && npm cache clean --force

# Boxseat chooses the uids. These entries give them names, which some tools ask for.
RUN useradd --uid 61001 --no-create-home --home-dir /box/home job \
 && useradd --uid 61002 --no-create-home --home-dir /box/gitWorker gitWorker

USER job
