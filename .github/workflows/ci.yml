# The runners have no GPU and no nvcc, so these installers compute with WebGPU or the CPU. `.ci/run` compiles CUDA too.
name: Test and package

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

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    env:
      # With CI set, a compiler's warning or a test that one system skips would be a failure.
      CI: ''
      WEFT_CUDA: 'off'
      WEFT_TEST_BACKENDS: cpu
      CSC_IDENTITY_AUTO_DISCOVERY: 'false'
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: npm ci --no-audit --no-fund

      - name: Install what the tests use on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends python3-igraph python3-networkx xvfb
          resources/linux/allow-sandbox.sh "$(node -p 'require("electron")' | tail -n 1)"
      - name: Check format, lint and types
        if: runner.os == 'Linux'
        run: npm run format:check && npm run lint && npm run typecheck

      # Before the tests, so that a failed test still leaves an installer to try.
      - run: npm run package -- --publish never
      - uses: actions/upload-artifact@v4
        with:
          name: weft-${{ runner.os }}-${{ runner.arch }}
          if-no-files-found: error
          path: |
            dist/*.AppImage
            dist/*.deb
            dist/*.tar.gz
            dist/*.exe
            dist/*.dmg

      - run: npm test
