"""Memrefs: their types, the elements that they stand for, and the ops that make views."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .builder import Builder, Value, names, width

# A size, a stride or an offset in a type. None is dynamic.
Extent = int | None
FORMATS = {"i8": "B", "i16": "H", "i32": "I", "i64": "Q"}
ATOMICS: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add, "maxu": max, "assign": lambda _, new: new,
}


def spell(extent: Extent) -> str:
    return "?" if extent is None else str(extent)


def times(x: Extent, y: Extent) -> Extent:
    return 0 if 0 in (x, y) else None if x is None or y is None else x * y


def row_major(shape: Sequence[Any], last: Extent = 1) -> tuple[Any, ...]:
    return tuple(itertools.accumulate([last, *reversed(shape[1:])], times))[::-1]


@dataclass(frozen=True)
class MemRefType:
    element: str
    shape: tuple[Extent, ...]
    # The strides and the offset, unless the layout is the identity.
    layout: tuple[tuple[Extent, ...], Extent] | None = None

    @property
    def strides(self) -> tuple[Extent, ...]:
        return self.layout[0] if self.layout else row_major(self.shape)

    @property
    def offset(self) -> Extent:
        return self.layout[1] if self.layout else 0

    def __str__(self) -> str:
        text = "x".join([*map(spell, self.shape), self.element])
        if self.layout:
            strides = names([spell(stride) for stride in self.strides])
            text += f", strided<[{strides}], offset: {spell(self.offset)}>"
        return f"memref<{text}>"

    def join(self, other: "MemRefType") -> "MemRefType":
        """Returns the most static type that both can be cast to."""
        def common(xs: Sequence[Extent], ys: Sequence[Extent]) -> tuple[Extent, ...]:
            return tuple(x if x == y else None for x, y in zip(xs, ys))
        layout = common(self.strides, other.strides), common([self.offset], [other.offset])[0]
        return MemRefType(self.element, common(self.shape, other.shape),
                          layout if self.layout or other.layout else None)


@dataclass(frozen=True)
class View:
    # The whole allocation: a typed memoryview, or a list if it is never seen as another type.
    cells: Any
    sizes: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int = 0
    # Where the descriptor's pointer points, which memref.view moves. It is part of `offset`.
    base: int = 0

    def locate(self, indices: Sequence[int]) -> int:
        position = self.offset
        for index, size, stride in zip(indices, self.sizes, self.strides):
            assert 0 <= index < size, "the generator made an access out of bounds"
            position += index * stride
        return position

    def __getitem__(self, indices: Sequence[int]) -> int:
        return self.cells[self.locate(indices)]

    def __setitem__(self, indices: Sequence[int], number: int) -> None:
        self.cells[self.locate(indices)] = number

    def positions(self) -> list[int]:
        positions = [self.offset]
        for size, stride in zip(self.sizes, self.strides):
            positions = [start + i * stride for start in positions for i in range(size)]
        return positions

    def copy_from(self, source: "View") -> None:
        for written, read in zip(self.positions(), source.positions()):
            self.cells[written] = source.cells[read]

    def shares_allocation(self, other: "View") -> bool:
        return self.cells.obj is other.cells.obj


def points(sizes: Iterable[int]) -> Iterable[tuple[int, ...]]:
    return itertools.product(*map(range, sizes))


def zeros(element: str, sizes: Sequence[int]) -> View:
    count = math.prod(sizes)
    cells: Any = [0] * count
    if element in FORMATS:
        cells = memoryview(bytearray(count * width(element) // 8)).cast(FORMATS[element])
    return View(cells, tuple(sizes), row_major(sizes))


def extent(x: Value | int) -> Extent:
    return None if isinstance(x, Value) else x


def current(x: Value | int) -> int:
    return x.now if isinstance(x, Value) else x


class MemRefBuilder(Builder):
    """A view is also evaluated as it is emitted, so that a generator can ask for its sizes."""

    def view(self, text: str, type: Any, compute: Callable[[], View]) -> Value:
        result = self.op(text, type, compute)
        result.now = compute()
        return result

    def allocate(self, name: str, element: str, sizes: Sequence[Value | int]) -> Value:
        type = MemRefType(element, tuple(map(extent, sizes)))
        dynamic = names([size for size in sizes if isinstance(size, Value)])
        return self.known(f"{name}({dynamic}) : {type}", type,
                          zeros(element, [current(size) for size in sizes]))

    def load(self, m: Value, indices: Sequence[Value]) -> Value:
        return self.op(f"memref.load {m}[{names(indices)}] : {m.type}", m.type.element,
                       lambda: m.now[[index.now for index in indices]])

    def store(self, x: Value, m: Value, indices: Sequence[Value]) -> None:
        self.effect(f"memref.store {x}, {m}[{names(indices)}] : {m.type}",
                    lambda: operator.setitem(m.now, [index.now for index in indices], x.now))

    def atomic(self, kind: str, x: Value, m: Value, indices: Sequence[Value]) -> Value:
        def run() -> int:
            where = [index.now for index in indices]
            old = m.now[where]
            m.now[where] = ATOMICS[kind](old, x.now) % (1 << width(x.type))
            return old
        return self.op(f"memref.atomic_rmw {kind} {x}, {m}[{names(indices)}]"
                       f" : ({x.type}, {m.type}) -> {x.type}", x.type, run)

    def copy(self, source: Value, target: Value) -> None:
        self.effect(f"memref.copy {source}, {target} : {source.type} to {target.type}",
                    lambda: target.now.copy_from(source.now))

    def recast(self, m: Value, type: MemRefType) -> Value:
        if m.type == type:
            return m
        return self.view(f"memref.cast {m} : {m.type} to {type}", type, lambda: m.now)

    def subview(self, m: Value, offsets: Sequence[Value | int], sizes: Sequence[int],
                steps: Sequence[Value | int], drop: int | None = None) -> Value:
        """`drop` is a dimension of size 1 that the result lacks."""
        def kept(xs: Iterable[Any]) -> tuple[Any, ...]:
            return tuple(x for dimension, x in enumerate(xs) if dimension != drop)

        def compute() -> View:
            m.now.locate([current(offset) + (size - 1) * current(step)
                          for offset, size, step in zip(offsets, sizes, steps)])
            strides = kept(map(operator.mul, m.now.strides, map(current, steps)))
            return replace(m.now, sizes=kept(sizes), strides=strides,
                           offset=m.now.locate(list(map(current, offsets))))
        terms: list[Any] = [m.type.offset, *map(times, map(extent, offsets), m.type.strides)]
        layout = (kept(map(times, m.type.strides, map(extent, steps))),
                  None if None in terms else sum(terms))
        type = MemRefType(m.type.element, kept(sizes), layout)
        return self.view(f"memref.subview {m}[{names(offsets)}] [{names(sizes)}] [{names(steps)}]"
                         f" : {m.type} to {type}", type, compute)

    def reinterpret(self, m: Value, offset: Value | int, sizes: Sequence[int],
                    strides: Sequence[Value | int]) -> Value:
        layout = tuple(map(extent, strides)), extent(offset)
        plain = layout == (row_major(sizes), 0)
        type = MemRefType(m.type.element, tuple(sizes), None if plain else layout)
        return self.view(
            f"memref.reinterpret_cast {m} to offset: [{offset}], sizes: [{names(sizes)}],"
            f" strides: [{names(strides)}] : {m.type} to {type}", type,
            lambda: replace(m.now, sizes=tuple(sizes), strides=tuple(map(current, strides)),
                            offset=m.now.base + current(offset)))

    def view_bytes(self, m: Value, shift: Value, element: str, sizes: Sequence[int]) -> Value:
        def compute() -> View:
            start = (m.now.offset + shift.now) * 8 // width(element)
            return View(m.now.cells.cast("B").cast(FORMATS[element]), tuple(sizes),
                        row_major(sizes), start, start)
        type = MemRefType(element, tuple(sizes))
        return self.view(f"memref.view {m}[{shift}][] : {m.type} to {type}", type, compute)

    def expand(self, m: Value, sizes: Sequence[int]) -> Value:
        """Makes a matrix of a vector of a static size."""
        layout = row_major(sizes, m.type.strides[0]), m.type.offset
        plain = layout == (row_major(sizes), 0)
        type = MemRefType(m.type.element, tuple(sizes), None if plain else layout)
        return self.view(
            f"memref.expand_shape {m} [[0, 1]] output_shape [{names(sizes)}]"
            f" : {m.type} into {type}", type,
            lambda: replace(m.now, sizes=tuple(sizes), strides=row_major(sizes, m.now.strides[0])))

    def collapse(self, m: Value) -> Value:
        """Makes a vector of a matrix that has the identity layout."""
        type = MemRefType(m.type.element, (times(*m.type.shape),))
        return self.view(f"memref.collapse_shape {m} [[0, 1]] : {m.type} into {type}", type,
                         lambda: replace(m.now, sizes=(math.prod(m.now.sizes),), strides=(1,)))

    def transpose(self, m: Value) -> Value:
        type = MemRefType(m.type.element, m.type.shape[::-1], (m.type.strides[::-1], m.type.offset))
        return self.view(
            f"memref.transpose {m} (i, j) -> (j, i) : {m.type} to {type}", type,
            lambda: replace(m.now, sizes=m.now.sizes[::-1], strides=m.now.strides[::-1]))

    def choose(self, wanted: Value, other: Value) -> Value:
        """Returns `wanted`, by way of host control flow that might as well give `other`."""
        type = wanted.type
        if isinstance(type, MemRefType):
            type = type.join(other.type)
            wanted, other = self.recast(wanted, type), self.recast(other, type)
        first = self.rng.randrange(2)
        x, y = (wanted, other) if first else (other, wanted)
        way = self.rng.choice(["select", "if", "swap"])
        if way == "swap":
            result, p, q = self.fresh("%v"), self.fresh("%v"), self.fresh("%v")
            zero, one, trips = self.constant(0), self.constant(1), self.opaque(1 + first)
            self.line(f"{result}:2 = scf.for {self.fresh('%v')} = {zero} to {trips} step {one}"
                      f" iter_args({p} = {x}, {q} = {y}) -> ({type}, {type}) {{\n"
                      f"  scf.yield {q}, {p} : {type}, {type}\n}}")
            chosen = Value(f"{result}#0", type, wanted.now)
            self.block.steps.append((chosen, lambda: wanted.now))
            return chosen
        condition = self.opaque(first, "i1")
        text = f"arith.select {condition}, {x}, {y} : {type}"
        if way == "if":
            text = (f"scf.if {condition} -> ({type}) {{\n  scf.yield {x} : {type}\n}}"
                    f" else {{\n  scf.yield {y} : {type}\n}}")
        return self.view(text, type, lambda: wanted.now)

    def disguise(self, m: Value) -> Value:
        """Returns the same memref, by a way that an alias analysis may lose track of."""
        rank = len(m.type.shape)
        way = self.rng.choice(["shape", "layout", "call", "unranked", "table", "region"])
        if way == "shape":
            return self.recast(m, replace(m.type, shape=(None,) * rank))
        if way == "layout":
            return self.recast(m, replace(m.type, layout=((None,) * rank, None)))
        if way == "call":
            return self.outline([m], lambda same: same)
        if way == "unranked":
            unranked = f"memref<*x{m.type.element}>"
            erased = self.known(f"memref.cast {m} : {m.type} to {unranked}", unranked, None)
            text = f"memref.cast {erased} : {unranked} to {m.type}"
        elif way == "table":
            table = self.known(f"memref.alloca() : memref<{m.type}>", f"memref<{m.type}>", None)
            self.line(f"memref.store {m}, {table}[] : {table.type}")
            text = f"memref.load {table}[] : {table.type}"
        else:
            text = f"scf.execute_region -> {m.type} {{\n  scf.yield {m} : {m.type}\n}}"
        return self.view(text, m.type, lambda: m.now)
