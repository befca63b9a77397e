"""A program's allocations, and random views of them of any wanted shape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from closures.builder import Value, width
from closures.memrefs import MemRefType, row_major, zeros

from .affine import AffineBuilder

Shape = Sequence[int]
# The elements that an allocation has beyond its first view, for others to be shifted by.
SLACK = 8


@dataclass(eq=False)
class Allocation:
    # Gives the whole of it, in the shape that it was made with.
    fetch: Callable[[], Value]
    shape: tuple[int, ...]

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Buffers:
    def __init__(self, builder: AffineBuilder, element: str):
        self.b, self.rng, self.element = builder, builder.rng, element
        self.allocations: list[Allocation] = []

    def allocate(self, shape: Shape) -> Allocation:
        b, element = self.b, self.element
        kind = self.rng.choice(["alloc"] * 4 + ["alloca", "dynamic", "shared", "global", "bytes"])
        if kind == "global":
            name, cells = b.fresh("@g"), zeros(element, shape)
            type = MemRefType(element, tuple(shape))
            b.define(f'memref.global "private" {name} : {type} = dense<0>')

            def fetch() -> Value:
                return b.known(f"memref.get_global {name} : {type}", type, cells)
        elif kind == "bytes":
            raw = b.allocate("memref.alloc", "i8", [(math.prod(shape) + 1) * width(element) // 8])
            shift = self.rng.randrange(2) * width(element) // 8

            def fetch() -> Value:
                return b.view_bytes(raw, b.constant(shift), element, shape)
        else:
            name = {"alloca": "memref.alloca", "shared": "gpu.alloc host_shared "}.get(
                kind, "memref.alloc")
            first: Value | int = b.opaque(shape[0]) if kind == "dynamic" else shape[0]
            whole = b.allocate(name, element, [first, *shape[1:]])

            def fetch() -> Value:
                return whole
        allocation = Allocation(fetch, tuple(shape))
        self.allocations.append(allocation)
        b.fill_randomly(self.flat(allocation))
        return allocation

    def find(self, shape: Shape, avoid: Sequence[Allocation] = ()) -> Allocation:
        """Returns an old or a new allocation that has room for a view of this shape."""
        size = math.prod(shape)
        fitting = [a for a in self.allocations if a.size >= size and a not in avoid]
        if fitting and self.b.chance(0.7):
            return self.rng.choice(fitting)
        return self.allocate(self.rng.choice(
            [shape, shape, [size + SLACK], [2 * size + SLACK], [n + 2 for n in shape]]))

    def flat(self, allocation: Allocation) -> Value:
        whole = allocation.fetch()
        return self.b.collapse(whole) if len(allocation.shape) == 2 else whole

    def maybe_dynamic(self, number: int) -> Value | int:
        return self.b.number(number) if self.b.chance(0.2) else number

    def shift(self, room: int) -> Value | int:
        return self.maybe_dynamic(min(room, self.rng.choice([0, 0, 1, 1, 2, 5, 300, room])))

    def window(self, allocation: Allocation, shape: Shape) -> Value:
        """Returns a view whose elements are distinct."""
        view = self.carve(allocation, shape)
        if self.b.obscures(0.2):
            other = self.rng.choice([a for a in self.allocations if a.size >= math.prod(shape)])
            view = self.b.choose(view, self.carve(other, shape))
        return self.b.disguise(view) if self.b.obscures(0.25) else view

    def carve(self, allocation: Allocation, shape: Shape) -> Value:
        b, size = self.b, math.prod(shape)
        if allocation.shape == tuple(shape) and b.chance(0.8):
            return allocation.fetch()
        if len(shape) == 2 and b.obscures(0.3):
            return b.transpose(self.carve(allocation, shape[::-1]))
        if len(shape) == len(allocation.shape) == 2 and b.chance(0.8):
            rooms = [have - need for have, need in zip(allocation.shape, shape)]
            if min(rooms) >= 0:
                return b.subview(allocation.fetch(), list(map(self.shift, rooms)), shape, [1, 1])
        step = 2 if allocation.size >= 2 * size and b.chance(0.5) else 1
        offset = self.shift(allocation.size - step * size)
        if b.chance(0.25):
            strides = list(map(self.maybe_dynamic, row_major(shape, step)))
            return b.reinterpret(allocation.fetch(), offset, shape, strides)
        line = b.subview(self.flat(allocation), [offset], [size], [self.maybe_dynamic(step)])
        return b.expand(line, shape) if len(shape) == 2 else line

    def folded(self, allocation: Allocation, shape: Shape) -> Value:
        """Returns a view in which several subscripts name one element."""
        options = [[0]]
        if len(shape) == 2:
            options = [[0, 1], [1, 0], [1, 1], [2, 1], [shape[1] - 1, 1], [1, shape[0] - 1]]
        # A type cannot state a stride of 0.
        strides = [self.maybe_dynamic(stride) if stride else self.b.number(0)
                   for stride in self.rng.choice(options)]
        view = self.b.reinterpret(allocation.fetch(), 0, shape, strides)
        return self.b.disguise(view) if self.b.chance(0.2) else view
