# shellcheck shell=bash
# Sourced after toolchain.sh: the tools that the Python package is checked and tested with.

python_prefix=$cache/python

need_python() {
  install_prefix python python=3.11 pip ruff=0.16 mypy=2.3 pytest mkdocs-material=9.7 sphinx=8.2 \
    furo=2024 jupyterlab=4 anywidget pandas onnx numpy=2 librsvg=2
}
