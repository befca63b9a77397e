"""Writes MLIR and, op by op, the Python closures that evaluate it.

A value holds its latest result in `now`. No function is recursive, so that serves as the
environment. Integers are kept unsigned.
"""
