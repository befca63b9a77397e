# Runs every check on a fresh Debian 12, and keeps the wheel, the tarball and the .deb.

name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    # Packages from a newer system would need its glibc. The tests wait for processes whose
    # parents have died, which takes an init.
    container:
      image: debian:12
      options: --init
    timeout-minutes: 150
    env:
      CCACHE_DIR: /var/cache/ccache
      CCACHE_MAXSIZE: 1G
    steps:
      # Without git, the next step would download an archive, and scripts/lint would see no files.
      - name: Install git
        run: |
          apt-get update -qq
          apt-get install -qq --yes --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/cache@v4
        with:
          path: ${{ env.CCACHE_DIR }}
          key: ccache-${{ github.sha }}
          restore-keys: ccache-

      - name: Run every check
        run: .ci/run

      - name: Make the packages
        run: scripts/package

      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages
          compression-level: 0
          if-no-files-found: error
