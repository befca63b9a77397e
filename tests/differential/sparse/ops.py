"""Rules for ops on sparse tensors.

A rule returns operands, the output last, and a function that applies its op to such operands. The
op can so be put in a loop or in a function.
"""

from staging import linalg
from staging.linalg import Map
from staging.values import Array, commas, typed

from . import scalars
from .program import exact


def inputs(p, shapes):
    """Returns operands of which at least one is sparse."""
    sparse = p.random.randrange(len(shapes))
    return [p.operand(shape, i == sparse or p.chance(0.4)) for i, shape in enumerate(shapes)]


def output(p, shape, read):
    sparse = p.exotic(0.5)
    return p.empty(shape, sparse) if not read and p.chance(0.5) else p.operand(shape, sparse)


def fold(p, old, values, reductions, loops=0):
    """Returns a reduction's next value. Only a single reduction loop has a defined order."""
    if reductions == 1 and p.chance(0.3):
        return scalars.expression(p, [old, *values], loops)
    value = scalars.expression(p, values, loops)
    name, meaning = scalars.some_binary(p, any_kind=p.chance(0.5))
    ordered = name.startswith("arith.sub") and reductions > 1
    a, b = (old, value) if ordered or p.chance(0.5) else (value, old)
    return p.op(f"{name} {a}, {b} : {p.element}", p.element, lambda f: exact(meaning(f[a], f[b])))


def generic(p, *accesses):
    """A `linalg.generic`, given the loops that index each operand."""
    loops = sorted({loop for access in accesses for loop in access})
    sizes = [p.size() for _ in loops]
    *shapes, out_shape = [[sizes[loop] for loop in access] for access in accesses]
    iterators = ["parallel" if loop in accesses[-1] else "reduction" for loop in loops]
    reductions = iterators.count("reduction")
    read = reductions or p.chance(0.5)

    def apply(*operands):
        with p.block(*[p.element] * len(operands)) as body:
            *values, old = body.arguments
            if reductions:
                result = fold(p, old, values, reductions, len(loops))
            else:
                result = scalars.expression(p, values + [old] * read, len(loops))
            p.terminate("linalg.yield", [result])
        pairs = [(operand, Map(*access)) for operand, access in zip(operands, accesses)]
        return linalg.generic(p, pairs[:-1], pairs[-1:], iterators, body)[0]
    if not shapes:
        return [p.operand(out_shape, sparse=True)], apply
    return [*inputs(p, shapes), output(p, out_shape, read)], apply


def parallel_generic(p):
    if p.chance(0.35):
        return generic(p, *[[0]] * p.random.randint(1, 4))
    others = p.random.choices([[0, 1]] * 4 + [[1, 0], [0], [1]], k=p.random.randint(0, 3))
    return generic(p, *others, [0, 1])


def reducing_generic(p):
    return generic(p, *p.random.choice([
        ([0], []), ([0], [0], []), ([0, 1], []), ([0, 1], [0, 1], []),
        ([0, 1], [0]), ([0, 1], [1]), ([0, 1], [1], [0]), ([0, 1], [0], [1]), ([0, 1], [0, 1], [0]),
        ([0, 2], [2, 1], [0, 1]), ([0, 1], [0, 2], [2, 1], [0, 1]),
    ]))


def reduce(p):
    shape = [p.size() for _ in range(p.random.choice([1, 2, 2]))]
    loops = range(len(shape))
    reduced = sorted(p.random.sample(loops, p.random.randint(1, len(shape))))
    kept = [loop for loop in loops if loop not in reduced]

    def apply(tensor, out):
        with p.block(p.element, p.element) as body:
            value, old = body.arguments
            p.terminate("linalg.yield", [fold(p, old, [value], len(reduced))])
        return p.op(
            f"linalg.reduce ins({typed([tensor])}) outs({typed([out])}) dimensions = {reduced}"
            f" ({value}: {p.element}, {old}: {p.element}) {body.region()}", out.type,
            lambda f: linalg.evaluate(f, [(tensor, Map(*loops))], [(out, Map(*kept))], body)[0])
    return [p.operand(shape, True), output(p, [shape[loop] for loop in kept], True)], apply


def product(p):
    name, *accesses = p.random.choice([
        ("matmul", [0, 2], [2, 1], [0, 1]), ("matmul", [0, 2], [2, 1], [0, 1]),
        ("matvec", [0, 1], [1], [0]), ("vecmat", [1], [1, 0], [0]), ("dot", [0], [0], []),
    ])
    sizes = [p.size() for _ in range(3)]
    *shapes, out_shape = [[sizes[loop] for loop in access] for access in accesses]

    def apply(a, b, out):
        pairs = [(operand, Map(*access)) for operand, access in zip([a, b, out], accesses)]
        return p.op(f"linalg.{name} ins({typed([a, b])}) outs({typed([out])}) -> {out.type}",
                    out.type, lambda f: linalg.evaluate(
                        f, pairs[:2], pairs[2:], lambda f, x, y, old: [exact(old + x * y)])[0])
    out = p.empty(out_shape, True) if out_shape and p.exotic(0.4) else output(p, out_shape, True)
    return [*inputs(p, shapes), out], apply


def elementwise(p):
    """An op of `arith` on whole tensors."""
    a = p.operand([p.size() for _ in range(p.random.randint(1, 2))], sparse=True)
    b = p.operand(a.type.shape, sparse=p.chance(0.5))
    name, meaning = scalars.some_binary(p)

    def apply(*operands):
        x, y = operands
        return p.op(f"{name} {commas(operands)} : {a.type}", a.type, lambda f: Array.tabulate(
            a.type.shape, lambda i: exact(meaning(f[x][i], f[y][i]))))
    return [a, b if b.type == a.type else p.convert(b, a.type)], apply


def rearrange(p):
    """A named op that overwrites its output with its input."""
    shape = [p.size(), p.size()]
    name, suffix, at = p.random.choice([("copy", "-> {}", Map(0, 1)),
                                        ("transpose", "permutation = [1, 0]", Map(1, 0))])

    def apply(tensor, out):
        return p.op(f"linalg.{name} ins({typed([tensor])}) outs({typed([out])}) "
                    + suffix.format(out.type), out.type,
                    lambda f: Array.tabulate(out.type.shape, lambda i: f[tensor][at(i)]))
    return [p.operand(shape, sparse=True), output(p, at(shape), False)], apply


RULES = [*[parallel_generic, reducing_generic] * 3, reduce, reduce, product, product, elementwise,
         rearrange]
