name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0 # a test upgrades from the first release
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11" # the oldest that the project supports
      - run: .ci/run
