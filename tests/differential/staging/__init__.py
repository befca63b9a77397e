"""Builds MLIR text together with its meaning: each op is a line and a Python closure.

A closure takes a `Frame`, which maps SSA values to Python values, and returns the op's results.
Running the closures of `@main` gives the output that the program must print.
"""
