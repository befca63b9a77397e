"""Rules that take tensors apart, join them and change their shapes."""

import math

from staging.values import Array, commas, types_of

from .elements import inserted
from .program import Window


def place(p, whole, sizes):
    """Returns a window of given sizes somewhere in a tensor of a static shape."""
    offsets, strides = [], []
    for size, limit in zip(sizes, whole.type.shape):
        stride = 2 if 2 * size - 1 <= limit and p.chance(0.3) else 1
        choices = limit - (size - 1) * stride
        offsets.append(p.index_below(choices) if p.chance(0.3) else p.random.randrange(choices))
        strides.append(p.number(stride) if p.chance(0.1) else stride)
    return Window(offsets, list(sizes), strides)


def some_window(p, whole):
    """Returns a window in any tensor, and the type of its slice."""
    if whole.type.static:
        window = place(p, whole, [p.random.randint(1, size) for size in whole.type.shape])
        if p.chance(p.dynamic):
            window.sizes[-1] = p.number(window.sizes[-1])
    else:
        limits = p.sizes(whole)
        limits = [p.constant(size) if isinstance(size, int) else size for size in limits]
        offsets = [p.index_below(limit) for limit in limits]
        sizes = [p.arith("subi", limit, offset) for limit, offset in zip(limits, offsets)]
        window = Window(offsets, sizes, [1] * len(sizes))
    shape = [size if isinstance(size, int) else None for size in window.sizes]
    if 1 in shape and p.chance(0.6) and (shape[0] == 1 or None not in shape):
        shape.remove(1)
    return window, p.type(shape)


def inserted_slice(p, part, whole, window):
    return p.op(f"tensor.insert_slice {part} into {whole}{window} : {part.type} into {whole.type}",
                whole.type, lambda f: f[whole].updated(window.written(f, part)))


def extract_slice(p):
    whole = p.tensor(lambda type: type.rank)
    p.extract_slice(whole, *some_window(p, whole))


def insert_slice(p):
    whole = p.static_tensor()
    sizes = [p.random.randint(1, size) for size in whole.type.shape]
    part = p.of_type(p.type(sizes[1:] if sizes[0] == 1 and p.chance(0.5) else sizes))
    inserted_slice(p, part, whole, place(p, whole, sizes))


def update_slice(p):
    """Takes a slice, changes it and puts it back: the pattern that is meant to be in place."""
    whole = p.tensor(lambda type: type.rank)
    window, type = some_window(p, whole)
    part = p.extract_slice(whole, window, type)
    if p.chance(0.8):
        part = inserted(p, part) if p.chance(0.6) else p.fill(part)
    if p.chance(0.3) and p.budget > 0:
        p.statement()
    if type.static and p.chance(0.4):
        window = place(p, whole, window.sizes)
    inserted_slice(p, part, p.like(whole) if p.chance(0.2) else whole, window)


def fill_empty(p):
    """Builds a tensor from two slices that cover it."""
    shape = p.random.choice(p.shapes)
    whole, cut = p.empty(p.type(shape), shape), p.random.randrange(1, shape[0])
    for offset, size in [(0, cut), (cut, shape[0] - cut)]:
        sizes = [size, *shape[1:]]
        part = p.of_type(p.type(sizes))
        window = Window([offset] + [0] * len(shape[1:]), sizes, [1] * len(shape))
        whole = inserted_slice(p, part, whole, window)
        if not offset:
            p.blocks[-1].values.remove(whole)


def reshape(p):
    tensor = p.tensor(lambda type: type.rank > 1 or type.rank and type.static)
    old = tensor.type
    if old.rank > 1:
        type = p.type([math.prod(old.shape) if old.static else None])
        p.op(f"tensor.collapse_shape {tensor} [{list(range(old.rank))}] : {old} into {type}", type,
             lambda f: Array([len(f[tensor].cells)], f[tensor].elements()))
        return
    rows = p.random.choice([n for n in range(1, 5) if old.shape[0] % n == 0])
    type = p.type([rows, old.shape[0] // rows])
    p.op(f"tensor.expand_shape {tensor} [[0, 1]] output_shape {list(type.shape)}"
         f" : {old} into {type}", type, lambda f: Array(type.shape, f[tensor].elements()))


def cast(p):
    def cast_to(value, type):
        return p.op(f"tensor.cast {value} : {value.type} to {type}", type, lambda f: f[value])

    tensor = p.static_tensor()
    erased = cast_to(tensor, p.type([None] * tensor.type.rank))
    if p.chance(0.5):
        cast_to(inserted(p, erased), tensor.type)


def small(type):
    return type.rank in (1, 2) and math.prod(size or 3 for size in type.shape) <= 12


def pad(p):
    tensor = p.tensor(small, otherwise=[3])
    low, high = ([p.random.choice([0, 0, 1]) for _ in tensor.type.shape] for _ in range(2))
    type = p.type(size and size + a + b for size, a, b in zip(tensor.type.shape, low, high))
    outer = p.scalar()
    with p.block(*["index"] * type.rank) as body:
        if p.chance(0.6):
            p.terminate("tensor.yield", [outer])
        else:
            p.element_at(body.arguments)

    def run(f):
        shape = [size + a + b for size, a, b in zip(f[tensor].shape, low, high)]
        inside = Window(low, f[tensor].shape, [1] * type.rank).written(f, tensor)
        return Array.tabulate(shape, lambda index: body(f, *index)[0]).updated(inside)
    p.op(f"tensor.pad {tensor} {'nofold ' * p.chance(0.2)}low{low} high{high} "
         f"{body.region(labelled=True)} : {tensor.type} to {type}", type, run)


def concat(p):
    a = p.tensor(lambda type: small(type) and None not in type.shape[1:], otherwise=[3])
    rows, *rest = a.type.shape
    b = p.of_type(p.type([rows or 2, *rest]))
    parts, type = p.random.sample([a, b], 2), p.type([rows and 2 * rows, *rest])
    p.op(f"tensor.concat dim(0) {commas(parts)} : ({commas(types_of(parts))}) -> {type}", type,
         lambda f: Array([f[a].shape[0] + f[b].shape[0], *rest],
                         [x for part in parts for x in f[part].elements()]))


RULES = [extract_slice, insert_slice, update_slice, update_slice, fill_empty, reshape, cast, pad,
         concat]
