"""Stack buffers that are made in loops and outlive their trip, on the host and in kernels.

A buffer lives until its function, kernel, task, parallel iteration, `affine.for` trip or
`memref.alloca_scope` ends. No other op ends it, not even `scf.for`. Each program uses a random
subset of the ways to escape (swarm testing).
"""

from case import Case

from . import escapes, scopes
from .program import Program


def generate(random):
    rules = random.sample(escapes.RULES, random.randint(1, 4))
    rules += random.sample(scopes.RULES, random.randint(0, 2))
    p = Program(random, rules, random.sample(escapes.LOOPS, 2))
    place = random.choice([Program.body, Program.body, scopes.launch, scopes.launch,
                           scopes.parallel])
    with p.block() as main:
        if p.chance(0.4):
            p.op("tensor.empty() : tensor<1xf32>", None, lambda f: None)
        place(p)
        p.terminate("return")
    return Case(*p.finish(main), ["--map-to-gpu"] * (place is scopes.parallel and p.chance(0.8)))
