"""Affine and linalg nests under --map-to-gpu, which must give what sequential execution gives."""

import random

from case import Case

from .affine import AffineBuilder
from .buffers import Buffers
from .loops import Nest
from .structured import Structured


def emit_work(b: AffineBuilder, work: Nest | Structured) -> None:
    """Emits the work in place, or as a function that may also be called with harmless operands."""
    operands = work.pick_operands(harmless=False)
    if b.chance(0.6):
        return work.emit(*operands)
    calls = [operands]
    if b.chance(0.5):
        calls.insert(b.rng.randrange(2), work.pick_operands(harmless=True))
    common = [first.type.join(last.type) for first, last in zip(calls[0], calls[-1])]
    calls = [list(map(b.recast, call, common)) for call in calls]
    function = b.function(calls[0], work.emit)
    if b.chance(0.25):
        inner = function
        function = b.function(calls[0], lambda *parameters: b.call(inner, parameters))
    for call in calls:
        b.call(function, call)


def generate(rng: random.Random) -> Case:
    b = AffineBuilder(rng)
    b.plain = b.chance(0.6)
    buffers = Buffers(b, rng.choice(["i32"] * 5 + ["i64", "i16", "i8"]))
    for _ in range(rng.randint(2, 3)):
        emit_work(b, Nest(b, buffers) if b.chance(0.7) else Structured(b, buffers))
        # The host looks at a buffer, or changes one, between two kernels.
        if b.chance(0.25):
            flat = buffers.flat(rng.choice(buffers.allocations))
            at = [b.constant(rng.randrange(flat.now.sizes[0]))]
            x = b.load(flat, at)
            b.print(x)
            if b.chance(0.5):
                b.store(b.binary("addi", x, 1), flat, at)
    for allocation in buffers.allocations:
        b.print_checksum(buffers.flat(allocation))
    return b.finish(["--map-to-gpu", rng.choice(["-O3", "-O3", "-O3", "-O1", "-O0"])])
