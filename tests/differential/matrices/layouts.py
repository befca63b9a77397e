"""Arranges matrices as an instruction takes them, by the figures of the PTX manual.

Each function takes an array of matrices, and returns the elements in the order of memory.
"""

import numpy as np

from operands import TYPES


def to_bytes(elements, type_name):
    width = TYPES[type_name].width
    if width >= 8:
        return elements.astype(f"<u{width // 8}").ravel().view(np.int8)
    shifted = elements.reshape(-1, 8 // width) << np.arange(0, 8, width)
    return shifted.sum(1).astype(np.int8)


def arrange_factor(form, rows, type_name):
    """`rows` are those of A, or the columns of B."""
    count, height, depth = rows.shape
    if form.op in ("wmma", "subgroup"):
        return rows.swapaxes(1, 2) if "transposed" in form.modifiers else rows
    if form.op == "wgmma":
        # Core matrices of 8 rows by 16 bytes, with no swizzle.
        return rows.reshape(count, height // 8, 8, 2, depth // 2).swapaxes(2, 3)
    packed = max(1, 32 // TYPES[type_name].width)
    return rows.reshape(count, height // 8, 8, -1, 4, packed).transpose(0, 2, 4, 3, 1, 5)


def arrange_accumulator(form, tiles):
    if form.op in ("wmma", "subgroup"):
        return tiles
    halves = min(2, form.m // 8)
    return tiles.reshape(-1, halves, 8, form.n // 8, 4, 2).transpose(0, 2, 4, 3, 1, 5)


def arrange(form, a, b, c, *metadata):
    """Returns the bytes of each operand, in which each block's are together."""
    return [to_bytes(arrange_factor(form, a, form.a), form.a),
            to_bytes(arrange_factor(form, b.swapaxes(1, 2), form.b), form.b),
            to_bytes(arrange_accumulator(form, c), form.c),
            *(to_bytes(nibbles, "u4") for nibbles in metadata)]
