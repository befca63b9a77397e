"""Rules for linalg ops, whose inputs are often their outputs too."""

from staging import linalg
from staging.linalg import Map
from staging.values import INTEGER_OPS, Array, typed, wrap


def destination(p, tensor):
    """Returns an output of a tensor's shape, for an op that overwrites all of it."""
    return p.empty(tensor.type, p.sizes(tensor)) if p.chance(0.25) else p.like(tensor)


def generic(p, ins, outs, iterators):
    """Adds a `linalg.generic` with a random body."""
    with p.block(*[p.element] * len(ins + outs)) as body:
        terms = body.arguments[:len(ins)]
        if "reduction" in iterators or p.chance(0.4):
            terms += body.arguments[len(ins):]
        if p.chance(0.3):
            index = linalg.index(p, p.random.randrange(len(iterators)))
            terms.append(p.index_cast(index, p.element))
        if p.chance(0.2):
            terms.append(p.extract(outs[0][0] if p.chance(0.5) else p.tensor()))
        p.terminate("linalg.yield", [p.combine(terms) if p.chance(0.8) else p.random.choice(terms)
                                     for _ in outs])
    linalg.generic(p, ins, outs, iterators, body)


def parallel_generic(p):
    first = p.tensor(lambda type: type.rank)
    shape = first.type.shape

    def operand():
        loops = list(range(len(shape)))
        if first.type.static and p.chance(0.4):
            p.random.shuffle(loops)
            return p.of_type(p.type(shape[loop] for loop in loops)), Map(*loops)
        return p.like(first), Map(*loops)
    ins = [(first, Map(*range(len(shape))))] + [operand() for _ in range(p.random.randint(0, 1))]
    generic(p, ins, [operand() for _ in range(p.random.choice([1, 1, 2]))],
            ["parallel"] * len(shape))


def partial_generic(p):
    """Writes a diagonal, a row, a column or a shifted or strided part of the output."""
    out = p.static_tensor()
    trips = p.random.randint(1, max(out.type.shape)) if p.chance(0.5) else min(out.type.shape)

    def result(size):
        if size == trips:
            return 0
        if 2 * trips - 1 <= size and p.chance(0.5):
            return 0, 2, 0
        return (0, 1, p.random.randint(1, size - trips)) if size > trips else fixed(size)

    def fixed(size):
        return 0, 0, p.random.randrange(size)

    def some_map():
        longest = out.type.shape.index(max(out.type.shape))
        return Map(*(result(size) if d == longest or p.chance(0.6) else fixed(size)
                     for d, size in enumerate(out.type.shape)))
    ins = [(p.of_type(p.type([trips])), Map(0))] + [(out, some_map())] * p.chance(0.3)
    generic(p, ins, [(out, some_map())], ["parallel"])


def reducing_generic(p):
    first = p.static_tensor()
    loops = range(first.type.rank)
    reduced = p.random.choice(loops)
    kept = [loop for loop in loops if loop != reduced]
    out = p.of_type(p.type(first.type.shape[loop] for loop in kept))
    generic(p, [(first, Map(*loops))] + [(out, Map(*kept))] * p.chance(0.3), [(out, Map(*kept))],
            ["reduction" if loop == reduced else "parallel" for loop in loops])


def fill(p):
    p.fill(p.tensor())


def copy(p):
    tensor = p.tensor()
    out = destination(p, tensor)
    p.op(f"linalg.copy ins({typed([tensor])}) outs({typed([out])}) -> {out.type}", out.type,
         lambda f: f[tensor])


def materialize(p):
    """Copies into a new tensor: any other destination would promise a write in place."""
    tensor = p.tensor()
    out = p.empty(tensor.type, p.sizes(tensor))
    p.op(f"bufferization.materialize_in_destination {tensor} in {out}"
         f" : ({out.type}, {out.type}) -> {out.type}", out.type, lambda f: f[tensor])


def map_elements(p):
    a = p.tensor()
    b, out, name = p.like(a), destination(p, a), p.random.choice(["addi", "subi", "xori"])
    p.op(f"linalg.map {{ arith.{name} }} ins({typed([a, b])}) outs({typed([out])})", out.type,
         lambda f: Array.tabulate(
             f[a].shape, lambda i: wrap(INTEGER_OPS[name](f[a][i], f[b][i]), p.element)))


def matrix(p):
    return p.tensor(lambda type: type.static and type.rank == 2, otherwise=[2, 2])


def transpose(p):
    tensor = matrix(p)
    out = p.of_type(p.type(tensor.type.shape[::-1]))
    p.op(f"linalg.transpose ins({typed([tensor])}) outs({typed([out])}) permutation = [1, 0]",
         out.type, lambda f: Array.tabulate(out.type.shape, lambda i: f[tensor][i[::-1]]))


def reduce(p):
    tensor = p.static_tensor()
    size, *rest = tensor.type.shape
    out = p.of_type(p.type(rest))
    p.op(f"linalg.reduce {{ arith.addi }} ins({typed([tensor])}) outs({typed([out])})"
         " dimensions = [0]", out.type, lambda f: Array.tabulate(rest, lambda i: wrap(
             f[out][i] + sum(f[tensor][(k, *i)] for k in range(size)), p.element)))


def matmul(p):
    a = matrix(p)
    rows, depth = a.type.shape
    columns = p.random.choice([rows, depth])
    b, out = p.of_type(p.type([depth, columns])), p.of_type(p.type([rows, columns]))
    p.op(f"linalg.matmul ins({typed([a, b])}) outs({typed([out])}) -> {out.type}", out.type,
         lambda f: Array.tabulate(out.type.shape, lambda i: wrap(
             f[out][i] + sum(f[a][i[0], k] * f[b][k, i[1]] for k in range(depth)), p.element)))


RULES = [parallel_generic, parallel_generic, partial_generic, partial_generic, reducing_generic,
         fill, copy, materialize, map_elements, transpose, reduce, matmul]
