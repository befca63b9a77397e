"""Structured ops on sparse tensors, which must give what they give on dense ones.

The evaluator ignores encodings. Floats hold small integers, and are printed as integers, so neither
rounding nor the sign of a zero shows.
"""

from case import Case

from .ops import RULES
from .program import Inexact, Program


def build(random):
    p = Program(random, random.sample(RULES, random.randint(1, 3)))
    with p.block() as main:
        for _ in range(random.choice([1, 2, 2, 3])):
            p.statement()
            # Then the next op may take the result's storage.
            if p.chance(0.4):
                p.show(p.computed[-1])
                p.blocks[-1].values.remove(p.computed.pop())
        for tensor in p.tensors():
            if tensor in p.computed or p.chance(0.5):
                p.show(tensor)
        p.terminate("return")
    return Case(*p.finish(main), ["--sparse", "kernels"] * p.chance(0.25))


def generate(random):
    while True:
        try:
            return build(random)
        except Inexact:
            continue
