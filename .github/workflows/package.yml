name: package

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" .ci/run
      - if: runner.os != 'Linux'
        # The window's tests need OpenGL and a large screen, which a hosted machine may lack.
        run: |
          python -m pip install --editable ".[test]"
          python -m pytest --ignore tests/ui

  package:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" ./run package
      - if: runner.os != 'Linux'
        run: |
          python -m pip install ".[package]"
          python .ci/package/build.py
          python .ci/package/smoke.py --no-3d
      - uses: actions/upload-artifact@v6
        with:
          name: knn-gui-${{ runner.os }}
          path: dist/knn-gui-*
