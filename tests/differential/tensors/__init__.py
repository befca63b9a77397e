"""Tensor programs, which must keep value semantics whatever bufferization does in place.

Every op draws its operands from all the tensors in scope, so old values stay live across updates,
and they are printed late. Each program uses a random subset of the rules (swarm testing).
"""

from case import Case

from . import buffers, control, elements, functions, slices, structured
from .program import Program

SPARSE_VECTOR = "tensor<4xf32, #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>>"


def add_sparse_bystander(p):
    """Adds sparse code that has nothing to do with the dense tensors."""
    if p.chance(0.6):
        p.definitions["@unused"] = f"func.func @unused(%a: {SPARSE_VECTOR}) {{\n  return\n}}"
        return
    dense = p.op("arith.constant dense<[0.0, 1.0, 0.0, 2.0]> : tensor<4xf32>", None, lambda f: None)
    sparse = p.op(f"sparse_tensor.convert {dense} : tensor<4xf32> to {SPARSE_VECTOR}", None,
                  lambda f: None)
    p.print(p.op(f"sparse_tensor.number_of_entries {sparse} : {SPARSE_VECTOR}", "index",
                 lambda f: 2))


def generate(random):
    def some(rules, most):
        return random.sample(rules, random.randint(0, most))

    rules = [elements.insert, *some(elements.RULES, 3), *some(slices.RULES, 4),
             *some(structured.RULES, 4), *some(control.RULES, 3) * 2]
    if random.random() < 0.5:
        rules += [functions.call] * 3 + some(functions.RULES, 2)
    if random.random() < 0.2:
        rules += random.sample(buffers.RULES, 2)
    p = Program(random, rules)
    with p.block() as main, p.within(branches=True):
        if buffers.keep_in_global in rules:
            buffers.read_global_last(p)
        if p.chance(0.15):
            add_sparse_bystander(p)
        for _ in range(2):
            p.source(p.some_type())
        while p.budget > 0:
            p.statement()
        p.run_deferred()
        p.show_some(p.tensors())
        p.terminate("return")
    return Case(*p.finish(main), ["--map-to-gpu"] * p.chance(0.2))
