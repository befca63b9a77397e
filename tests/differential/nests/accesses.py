"""The many ways to read or write an element, or a row of them, at affine subscripts."""

from collections.abc import Sequence

from closures.builder import Value, names

from .affine import AffineBuilder, Expr, evaluate

# Ways that an affine dependence analysis does not see.
HIDDEN = ["memref", "call", "subview", "atomic", "copy"]


def element_view(b: AffineBuilder, m: Value, at: Sequence[Expr]) -> Value:
    return b.subview(m, list(map(b.apply, at)), [1] * len(at), [1] * len(at))


def read(b: AffineBuilder, m: Value, at: Sequence[Expr]) -> Value:
    if not b.obscures(0.25):
        return b.affine_load(m, at)
    way, origin = b.rng.choice(HIDDEN), [e * 0 for e in at]
    if way == "subview":
        return b.affine_load(element_view(b, m, at), origin)
    if way == "copy":
        local = b.allocate("memref.alloca", m.type.element, [1] * len(at))
        b.copy(element_view(b, m, at), local)
        return b.affine_load(local, origin)
    indices = list(map(b.apply, at))
    if way == "call":
        return b.outline([m, *indices], lambda m, *indices: b.load(m, indices))
    if way == "atomic":
        return b.atomic("addi", b.constant(1, m.type.element), m, indices)
    return b.load(m, indices)


def write(b: AffineBuilder, x: Value, m: Value, at: Sequence[Expr]) -> None:
    if not b.obscures(0.25):
        return b.affine_store(x, m, at)
    way, origin = b.rng.choice(HIDDEN), [e * 0 for e in at]
    if way == "subview":
        return b.affine_store(x, element_view(b, m, at), origin)
    if way == "copy":
        local = b.allocate("memref.alloca", m.type.element, [1] * len(at))
        b.affine_store(x, local, origin)
        return b.copy(local, element_view(b, m, at))
    indices = list(map(b.apply, at))
    if way == "call":
        b.outline([x, m, *indices], lambda x, m, *indices: b.store(x, m, indices))
    elif way == "atomic":
        b.atomic(b.rng.choice(["addi", "assign", "maxu"]), x, m, indices)
    else:
        b.store(x, m, indices)


def row(at: Sequence[Expr], lanes: int) -> list[list[int]]:
    *outer, last = evaluate(at)
    return [[*outer, last + lane] for lane in range(lanes)]


def pick_vector_op(b: AffineBuilder, m: Value) -> str:
    if m.type.strides[-1] != 1:
        return "transfer"
    return b.rng.choice(["vector", "transfer"]) if b.obscures(0.5) else "affine"


def read_row(b: AffineBuilder, m: Value, at: Sequence[Expr], lanes: int) -> list[Value]:
    way, element = pick_vector_op(b, m), m.type.element
    type = f"vector<{lanes}x{element}>"
    text = f"affine.vector_load {m}[{names(at)}]"
    if way != "affine":
        place = f"{m}[{names(list(map(b.apply, at)))}]"
        text = f"vector.load {place}" if way == "vector" else \
            f"vector.transfer_read {place}, {b.constant(0, element)}"
    v = b.op(f"{text} : {m.type}, {type}", type, lambda: [m.now[p] for p in row(at, lanes)])

    def extract(lane: int) -> Value:
        return b.op(f"vector.extract {v}[{lane}] : {element} from {type}", element,
                    lambda: v.now[lane])
    return list(map(extract, range(lanes)))


def write_row(b: AffineBuilder, xs: Sequence[Value], m: Value, at: Sequence[Expr]) -> None:
    way, type = pick_vector_op(b, m), f"vector<{len(xs)}x{m.type.element}>"
    v = b.known(f"vector.from_elements {names(xs)} : {type}", type, None)
    text = f"affine.vector_store {v}, {m}[{names(at)}] : {m.type}, {type}"
    if way != "affine":
        place = f"{m}[{names(list(map(b.apply, at)))}]"
        text = f"vector.store {v}, {place} : {m.type}, {type}" if way == "vector" else \
            f"vector.transfer_write {v}, {place} : {type}, {m.type}"

    def run() -> None:
        for x, point in zip(xs, row(at, len(xs))):
            m.now[point] = x.now
    b.effect(text, run)
