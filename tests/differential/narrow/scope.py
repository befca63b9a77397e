"""Where a stretch of computation gets its inputs and leaves its results.

It runs once for each row of those: in a loop on the host, or as a thread of a kernel.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from closures.builder import Value, signed
from closures.memrefs import MemRefType, zeros

from .memory import load_vector, store_vector
from .values import Type, VectorBuilder, nest


def define_global(b: VectorBuilder, type: Type, numbers: list[int], constant: bool) -> Value:
    name, memref = b.fresh("@g"), MemRefType(type.element, type.shape)
    b.define(f"memref.global {'constant ' * constant}{name} : {memref} = {type.literal(numbers)}")
    return b.known(f"memref.get_global {name} : {memref}", memref,
                   replace(zeros(type.element, type.shape), cells=numbers))


def print_vector(b: VectorBuilder, x: Value) -> None:
    def run() -> None:
        numbers = [signed(n, x.type.bits) if x.type.bits > 1 else n for n in x.now]
        b.printed.append(nest(list(map(str, numbers)), x.type.shape, "( {} )"))
    b.effect(f"vector.print {x} : {x.type}", run)


class Scope:
    # The number of the trip or the thread.
    row: Value

    def __init__(self, b: VectorBuilder, rows: int, in_kernel: bool):
        self.b, self.rng, self.rows, self.in_kernel = b, b.rng, rows, in_kernel
        self.host = b.block
        self.zero = b.opaque(0)
        # Some stretches are all constants, for LLVM to fold, and some have none.
        self.constants = self.rng.choice([0, 0.3, 0.3, 1])
        self.values: list[Value] = []
        self.results: list[Value] = []

    @contextmanager
    def on_host(self) -> Iterator[None]:
        """Emits ops ahead of the loop or the launch."""
        inner, self.b.block = self.b.block, self.host
        yield
        self.b.block = inner

    def index(self, bound: int) -> Value:
        """Returns an index under `bound`, which may differ from row to row."""
        b, number = self.b, self.rng.randrange(bound)
        if b.chance(self.constants):
            return b.constant(number)
        moved = b.binary("addi", b.binary("addi", self.row, self.zero), number)
        return b.binary("remui", moved, bound)

    def source(self, type: Type, draw: Callable[[int], list[int]] | None = None) -> Value:
        b = self.b
        draw = draw or (lambda count: b.draw_numbers(type, count))
        if b.chance(self.constants):
            return b.dense(type, draw(type.lanes))
        stored = type if type.is_float or b.chance(0.5) else type.of("i64")
        rows = self.rows + 1

        def load(row: Value) -> Value:
            x = b.reshape(load_vector(b, table, [row, b.constant(0)], type.lanes), *type.shape)
            return x if stored == type else b.resize(x, type.element)
        with self.on_host():
            table = define_global(b, stored.shaped(rows, type.lanes), draw(rows * type.lanes),
                                  False)
            if b.chance(0.25):
                # It becomes an argument of the kernel.
                return load(self.zero)
        return load(b.binary("addi", self.row, self.zero))

    def operand(self, type: Type) -> Value:
        old = [x for x in self.values if x.type == type]
        return self.rng.choice(old) if old and self.b.chance(0.4) else self.source(type)

    def export(self, x: Value) -> Value:
        """Stores a row of a new host buffer, and returns that."""
        b = self.b
        with self.on_host():
            buffer = b.allocate("memref.alloc", x.type.element, [self.rows, x.type.lanes])
        store_vector(b, b.flatten(x), buffer, [self.row, b.constant(0)])
        return buffer

    def observe(self, x: Value) -> None:
        b = self.b
        x = b.as_integers(x)
        if not self.in_kernel and self.rows < 4 and b.chance(0.5):
            if b.chance(0.5):
                b.outline([x], lambda y: print_vector(b, y))
            else:
                print_vector(b, x)
        elif b.chance(0.6):
            self.results.append(self.export(b.resize(x, "i64")))
        else:
            x = b.flatten(x)
            with self.on_host():
                buffer = b.allocate("memref.alloc", "i64", [self.rows, x.type.lanes])

            def store_lane(i: Value) -> None:
                lane = b.op(f"vector.extract {x}[{i}] : {x.type.element} from {x.type}",
                            x.type.element, lambda: x.now[i.now])
                b.store(b.cast(lane, "i64"), buffer, [self.row, i])
            b.repeat(b.constant(x.type.lanes), store_lane)
            self.results.append(buffer)

    def report(self) -> None:
        b = self.b
        for buffer in self.results:
            if self.rows > 1:
                b.print_checksum(b.collapse(buffer))
            else:
                print_vector(b, load_vector(b, buffer, [b.constant(0)] * 2, buffer.now.sizes[1]))
