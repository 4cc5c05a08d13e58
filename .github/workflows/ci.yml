name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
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

env:
  CARGO_INCREMENTAL: 0
  # The tests read UTF-8 files, and Python's default on Windows is another encoding.
  PYTHONUTF8: 1

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, command: .ci/run }
          # The ignored tests need a confined class or a POSIX shell, so only Linux runs them.
          - { os: macos-latest, command: cargo test --locked --no-fail-fast }
          - { os: windows-latest, command: cargo test --locked --no-fail-fast }
    name: test (${{ matrix.os }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # A fixed version, so that a new lint cannot fail a change that did not cause it.
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: ${{ matrix.command }}

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Building from the source distribution shows that it is complete.
          - { os: ubuntu-latest, flags: --zig --compatibility manylinux2014 --sdist }
          - { os: macos-latest, flags: --target universal2-apple-darwin }
          - { os: windows-latest, flags: "" }
    name: wheel (${{ matrix.os }})
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - if: runner.os == 'Linux'
        run: pip install --constraint python/requirements-dev.txt "maturin[zig]"
      - run: pip install --requirement python/requirements-dev.txt
      - run: maturin build --release --out dist ${{ matrix.flags }}
      - run: pip install --no-deps dist/*.whl
      - run: pytest --quiet
      - uses: actions/upload-artifact@v5
        with:
          name: dist-${{ matrix.os }}
          path: dist
          if-no-files-found: error
