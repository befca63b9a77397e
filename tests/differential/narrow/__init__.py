"""Chains of ops on narrow integers and floats, on the host and in kernels."""

import random

from case import Case
from closures.builder import Value

from . import arithmetic, movement, tables
from .memory import load_vector
from .scope import Scope
from .values import INTEGERS, Type, VectorBuilder

# The last sizes make runs of 24 and 48 bits, which many widths divide.
SHAPES = [(), (1,), (2,), (3,), (3,), (4,), (4,), (5,), (6,), (8,), (8,), (12,), (16,), (24,),
          (2, 3), (2, 4), (3, 2), (2, 8), (2, 2, 3)]
STEPS = {
    movement.bitcast: 10, movement.shuffle: 2, movement.interleave: 1, movement.take_slice: 1,
    movement.reshape: 2, movement.extract_or_insert: 2, movement.reduce: 1,
    movement.pass_through: 2, arithmetic.binary: 5, arithmetic.unary: 1, arithmetic.resize: 3,
    arithmetic.compare: 2, arithmetic.convert_float: 4, arithmetic.float_arithmetic: 3,
    tables.round_trip: 2, tables.gather: 2, tables.scatter: 1,
}
# The steps that need nothing but their operand, and so can be moved into a function.
SELF_CONTAINED = [movement.bitcast, movement.take_slice, movement.reshape, arithmetic.resize,
                  arithmetic.convert_float]


def start_chain(scope: Scope, inherited: list[Value]) -> Value:
    b, rng = scope.b, scope.rng
    if inherited:
        buffer = inherited.pop()
        return load_vector(b, buffer, [scope.index(buffer.now.sizes[0]), b.constant(0)],
                           buffer.now.sizes[1])
    if b.chance(0.2):
        return arithmetic.round_ties(scope, rng.choice(SHAPES))
    element = rng.choice(arithmetic.SMALL_FLOATS if b.chance(0.15) else INTEGERS)
    return scope.source(Type(element, rng.choice(SHAPES)))


def extend_chain(scope: Scope, x: Value, weights: list[int]) -> Value:
    b = scope.b
    while True:
        [step] = scope.rng.choices(list(STEPS), weights)
        if step in SELF_CONTAINED and b.chance(0.25):
            return b.outline([x], lambda y: step(scope, y) or y)
        if result := step(scope, x):
            return result


def emit_stretch(b: VectorBuilder, inherited: list[Value]) -> list[Value]:
    """Emits a loop or a launch. It loads the buffers of the one before, and returns its own."""
    rng, exported = b.rng, []
    scope = Scope(b, rng.choice([1, 1, 1, 3, 8, 37]), in_kernel=b.chance(0.55))
    # Each stretch favours other steps.
    weights = [weight * rng.choice([1, 1, 1, 6]) for weight in STEPS.values()]

    def build(row: Value) -> None:
        scope.row = row
        for _ in range(rng.randint(1, 3)):
            x = start_chain(scope, inherited)
            for _ in range(rng.randint(1, 5)):
                scope.values.append(x)
                if b.chance(0.15):
                    scope.observe(x)
                x = extend_chain(scope, x, weights)
            scope.observe(x)
            if b.chance(0.2):
                exported.append(scope.export(x))
    if scope.in_kernel:
        b.launch(lambda: build(b.thread_id()), 1, scope.rows)
    else:
        b.repeat(b.constant(scope.rows), build)
    scope.report()
    return exported


def generate(rng: random.Random) -> Case:
    b = VectorBuilder(rng)
    emit_stretch(b, emit_stretch(b, []))
    return b.finish(rng.choice([[]] * 5 + [["-O2"], ["-O1"], ["-O0"]]))
