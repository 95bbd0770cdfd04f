name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # The API is checked against the last release's commit.
          fetch-depth: 0
      - name: Install Rust
        run: rustup toolchain install stable --component clippy,rustfmt && rustup default stable
      - run: .ci/run
