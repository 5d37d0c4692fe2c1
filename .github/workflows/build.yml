name: Test and build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # Debian 12 with the oldest Node that a clone supports. The tests make namespaces and containers.
    container:
      image: node:20-bookworm
      options: --privileged --init
      volumes: [/var/lib/containers]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$PWD"
      - name: Let ordinary users make user namespaces, as Debian does
        run: echo 0 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: bash .ci/run

  installers:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      # First, so that no dependency's install script runs beside the secrets.
      - run: npm run build
      - name: Build the installers, signed and notarised if the secrets are set
        env:
          SIGN: ${{ github.event_name != 'pull_request' && runner.os || '' }}
          CSC_LINK: ${{ secrets.MAC_CERTIFICATE }}
          CSC_KEY_PASSWORD: ${{ secrets.MAC_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          WIN_CSC_LINK: ${{ secrets.WINDOWS_CERTIFICATE }}
          WIN_CSC_KEY_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          # A secret that is not set arrives empty, which electron-builder would take for a path.
          if [ "$SIGN" != macOS ] || [ -z "$CSC_LINK" ]; then
            unset CSC_LINK CSC_KEY_PASSWORD APPLE_ID APPLE_APP_SPECIFIC_PASSWORD APPLE_TEAM_ID
          fi
          if [ "$SIGN" != Windows ] || [ -z "$WIN_CSC_LINK" ]; then
            unset WIN_CSC_LINK WIN_CSC_KEY_PASSWORD
          fi
          npm run package -- --release

      - name: Trade in the installed .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes xvfb ./dist/*.deb
          xvfb-run -a boxseat-desktop --smoke-test
          boxseat demo
      - name: Trade in the app from the dmg
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint /Volumes/Boxseat
          /Volumes/Boxseat/Boxseat.app/Contents/MacOS/Boxseat --smoke-test
          /Volumes/Boxseat/Boxseat.app/Contents/Resources/app.asar.unpacked/bin/boxseat demo
      - name: Trade in the app that the installer holds
        if: runner.os == 'Windows'
        run: |
          dist/win-unpacked/Boxseat.exe --smoke-test
          dist/win-unpacked/resources/app.asar.unpacked/bin/boxseat.cmd demo

      - uses: actions/upload-artifact@v6
        with:
          name: boxseat-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.dmg
            dist/*.exe
