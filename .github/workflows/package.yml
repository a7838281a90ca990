name: package

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Linux'
        run: |
          sudo env "PATH=$PATH" ./run package
      - if: runner.os != 'Linux'
        shell: bash
        # A hosted machine may have no OpenGL.
        run: |
          python -m pip install ".[package]"
          python .ci/package/build.py
          python .ci/package/smoke.py --no-3d
      - uses: actions/upload-artifact@v4
        with:
          name: knn-gui-${{ runner.os }}
          path: dist/knn-gui-*
