"""Loads and stores of a run of elements, as one vector or one by one."""

from collections.abc import Sequence

from closures.builder import Value, names

from .values import Type, VectorBuilder


def run_from(at: Sequence[Value], lanes: int) -> list[list[int]]:
    *outer, last = (index.now for index in at)
    return [[*outer, last + lane] for lane in range(lanes)]


def place(b: VectorBuilder, m: Value, at: Sequence[Value], lane: int = 0) -> str:
    last = b.binary("addi", at[-1], lane) if lane else at[-1]
    return f"{m}[{names([*at[:-1], last])}]"


def load_vector(b: VectorBuilder, m: Value, at: Sequence[Value], lanes: int) -> Value:
    type = Type(m.type.element, (lanes,))
    if lanes <= 6 and b.chance(0.3):
        xs = [b.known(f"memref.load {place(b, m, at, lane)} : {m.type}", type.element, None)
              for lane in range(lanes)]
        text = f"vector.from_elements {names(xs)} : {type}"
    elif b.chance(0.25):
        padding = b.splat(type.shaped(), 0)
        text = f"vector.transfer_read {place(b, m, at)}, {padding} : {m.type}, {type}"
    else:
        text = f"vector.load {place(b, m, at)} : {m.type}, {type}"
    return b.op(text, type, lambda: [m.now[point] for point in run_from(at, lanes)])


def store_vector(b: VectorBuilder, x: Value, m: Value, at: Sequence[Value]) -> None:
    lines = [f"vector.store {x}, {place(b, m, at)} : {m.type}, {x.type}"]
    if x.type.lanes <= 6 and b.chance(0.3):
        element = x.type.element
        xs = [b.known(f"vector.extract {x}[{lane}] : {element} from {x.type}", element, None)
              for lane in range(x.type.lanes)]
        lines = [f"memref.store {y}, {place(b, m, at, lane)} : {m.type}"
                 for lane, y in enumerate(xs)]
    elif b.chance(0.25):
        lines = [f"vector.transfer_write {x}, {place(b, m, at)} : {x.type}, {m.type}"]

    def run() -> None:
        for number, point in zip(x.now, run_from(at, x.type.lanes)):
            m.now[point] = number
    b.effect("\n".join(lines), run)
