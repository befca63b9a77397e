"""Kernels of any size, in several shapes, each with what NumPy says that it computes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np

THREADS = 64
ROWS = 64
TRIPS = 3
OPERATORS = {"addi": np.add, "subi": np.subtract, "muli": np.multiply, "xori": np.bitwise_xor,
             "andi": np.bitwise_and, "shrui": np.right_shift, "addf": np.add, "mulf": np.multiply}
PROGRAM = """
!Rows = memref<{rows}x{threads}xi32>
!Tile = memref<{threads}xi32, #gpu.address_space<workgroup>>
gpu.module @kernels {{
{helpers}
gpu.func @large(%in: !Rows, %out: !Rows, %trips: i32) workgroup(%a: !Tile, %b: !Tile) kernel {{
%id = gpu.thread_id x
%thread = arith.index_cast %id : index to i32
{body}
gpu.return
}}
}}
"""
MAIN = """
func.func @main(%in: !Rows, %out: !Rows, %trips: i32, %threads: index) {
  %one = arith.constant 1 : index
  gpu.launch_func @kernels::@large blocks in (%one, %one, %one) threads in (%threads, %one, %one)
      args(%in : !Rows, %out : !Rows, %trips : i32)
  return
}
"""


@dataclass
class Value:
    """An SSA value, and what each thread has in it."""

    name: str
    data: Any
    type: str = "i32"


class Kernel:
    """Writes the ops of a kernel, and evaluates them for all threads at once."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.helpers: list[str] = []
        self.names = 0
        self.random = np.random.default_rng(0)
        self.input = self.random.integers(0, 2**32, (ROWS, THREADS), np.uint32)
        self.output = np.zeros_like(self.input)
        self.tiles = {name: np.zeros(THREADS, np.uint32) for name in ("%a", "%b")}
        self.active = np.ones(THREADS, bool)
        self.thread = Value("%thread", np.arange(THREADS, dtype=np.uint32))
        self.trips = Value("%trips", np.full(THREADS, TRIPS, np.uint32))

    def name(self) -> str:
        self.names += 1
        return f"%v{self.names}"

    def define(self, text: str, data: Any, type: str = "i32") -> Value:
        value = Value(self.name(), data, type)
        self.lines.append(f"{value.name} = {text}")
        return value

    def constant(self, number: float, type: str = "i32") -> Value:
        data = np.full(THREADS, number, np.float32 if type == "f32" else np.uint32)
        literal = f"dense<{number}>" if type.startswith("vector") else number
        return self.define(f"arith.constant {literal} : {type}", data, type)

    def odd(self) -> int:
        return int(self.random.integers(1, 2**30)) * 2 + 1

    def op(self, name: str, a: Value, b: Value | float) -> Value:
        b = b if isinstance(b, Value) else self.constant(b, a.type)
        data = OPERATORS[name](a.data, b.data)
        return self.define(f"arith.{name} {a.name}, {b.name} : {a.type}", data, a.type)

    def mix(self, x: Value) -> Value:
        """Three ops that do not fold with the next three."""
        return self.op("muli", self.op("xori", x, self.op("shrui", x, 13)), self.odd())

    def below(self, a: Value, bound: int) -> Value:
        text = f"arith.cmpi ult, {a.name}, {self.constant(bound).name} : i32"
        return self.define(text, a.data < bound, "i1")

    def index(self, x: Value) -> str:
        return self.define(f"arith.index_cast {x.name} : i32 to index", x.data, "index").name

    def load(self, row: int | Value) -> Value:
        row = row if isinstance(row, Value) else self.constant(row % ROWS)
        return self.define(f"memref.load %in[{self.index(row)}, %id] : !Rows",
                           self.input[row.data, self.thread.data])

    def store(self, x: Value, row: int) -> None:
        place = self.index(self.constant(row % ROWS))
        self.lines.append(f"memref.store {x.name}, %out[{place}, %id] : !Rows")
        self.output[row % ROWS, self.active] = x.data[self.active]

    def exchange(self, x: Value, step: int, distance: int) -> Value:
        """Another thread's `x`. Steps take the tiles in turn, so one barrier is enough."""
        tile = "%b" if step % 2 else "%a"
        self.lines += [f"memref.store {x.name}, {tile}[%id] : !Tile", "gpu.barrier"]
        other = self.op("andi", self.op("addi", self.thread, distance), THREADS - 1)
        return self.define(f"memref.load {tile}[{self.index(other)}] : !Tile", x.data[other.data])

    def shuffle(self, x: Value, mask: int) -> Value:
        operands = f"{x.name}, {self.constant(mask).name}, {self.constant(32).name}"
        name = self.name()
        self.lines.append(f"{name}, {self.name()} = gpu.shuffle xor {operands} : i32")
        return Value(name, x.data[self.thread.data ^ mask])

    def branch(self, condition: Value, x: Value, body: Callable[[], Value]) -> Value:
        """What `body` gives if the condition holds, and otherwise `x`."""
        name, outer = self.name(), self.active
        self.lines.append(f"{name} = scf.if {condition.name} -> i32 {{")
        self.active = outer & condition.data
        result = body()
        self.active = outer
        self.lines.append(f"scf.yield {result.name} : i32 }} else {{ scf.yield {x.name} : i32 }}")
        return Value(name, np.where(condition.data, result.data, x.data))

    def loop(self, trips: Value, x: Value, body: Callable[[Value, Value], Value]) -> Value:
        """Passes `x` through `body`, which gets the trip's number too."""
        zero, one = self.constant(0), self.constant(1)
        name, trip, carried = self.name(), self.name(), self.name()
        self.lines.append(f"{name} = scf.for {trip} = {zero.name} to {trips.name} step {one.name}"
                          f" iter_args({carried} = {x.name}) -> i32 : i32 {{")
        data, outer, state, end = x.data, self.active, self.random.bit_generator.state, None
        for number in range(max(1, trips.data.max())):
            self.random.bit_generator.state = state
            self.active = outer & (number < trips.data)
            result = body(Value(trip, np.full(THREADS, number, np.uint32)), Value(carried, data))
            data = np.where(number < trips.data, result.data, data)
            self.lines.append(f"scf.yield {result.name} : i32 }}")
            end = end or len(self.lines)
        del self.lines[end:]
        self.active = outer
        return Value(name, data)

    def call(self, x: Value, body: Callable[[Value], Value]) -> Callable[[Value], Value]:
        """Makes a function of `body`, which must be pure."""
        name, outer, state = f"@f{len(self.helpers)}", self.lines, self.random.bit_generator.state

        def evaluate(argument: Value) -> tuple[Value, list[str]]:
            self.random.bit_generator.state, self.lines = state, []
            result, lines = body(Value("%x", argument.data)), self.lines
            self.lines = outer
            return result, lines

        result, lines = evaluate(x)
        self.helpers.append("\n".join(
            [f"func.func {name}(%x: i32) -> i32 {{", *lines, f"return {result.name} : i32 }}"]))
        return lambda y: self.define(f"func.call {name}({y.name}) : (i32) -> i32",
                                     evaluate(y)[0].data)

    def save(self, stem: Path, knows_block: bool = True) -> tuple[Path, list[str]]:
        """The file, and the options that launch its kernel and check the result."""
        program = stem.with_suffix(".mlir")
        text = PROGRAM.format(rows=ROWS, threads=THREADS, body="\n".join(self.lines),
                              helpers="\n".join(self.helpers))
        program.write_text(text if knows_block else text + MAIN)
        np.save(f"{stem}-in.npy", self.input.view(np.int32))
        np.save(f"{stem}-out.npy", self.output.view(np.int32))
        return program, [f"--input=@{stem}-in.npy", "--input=0", f"--input={TRIPS}",
                         f"--block={THREADS}" if knows_block else f"--input={THREADS}",
                         f"--expect=arg1:@{stem}-out.npy"]


Step = Callable[[Kernel, int, Value], Value]
Shape = Callable[[Kernel, int], None]


def repeat(step: Step) -> Shape:
    def shape(k: Kernel, size: int) -> None:
        x = k.load(0)
        for i in range(size):
            x = step(k, i, x)
        k.store(x, 0)

    return shape


def barrier(k: Kernel, i: int, x: Value) -> Value:
    return k.op("addi", k.exchange(x, i, 1), 1)


def barrier_with_value(k: Kernel, i: int, x: Value) -> Value:
    return k.op("addi", k.exchange(k.mix(x), i, i % 63 + 1), x)


def two_barriers(k: Kernel, x: Value) -> Value:
    return barrier_with_value(k, 1, barrier_with_value(k, 0, x))


def barriers_in_loops(k: Kernel, i: int, x: Value) -> Value:
    return k.loop(k.trips, x, lambda trip, y: two_barriers(k, k.op("addi", y, trip)))


def barriers_in_branches(k: Kernel, i: int, x: Value) -> Value:
    condition = k.below(k.op("muli", k.trips, k.odd()), 3 << 29)
    return k.branch(condition, x, lambda: two_barriers(k, x))


def barriers_in_one_loop(k: Kernel, size: int) -> None:
    def body(trip: Value, x: Value) -> Value:
        for i in range(size + size % 2):
            x = barrier_with_value(k, i, x)
        return x

    k.store(k.loop(k.trips, k.load(0), body), 0)


def divergent_barriers(k: Kernel, i: int, x: Value) -> Value:
    """All threads take the branch, but the compiler cannot know."""
    condition = k.below(k.op("addi", k.op("addi", k.thread, k.trips), i), 2**30)
    return k.branch(condition, x, lambda: two_barriers(k, x))


def long_lives(k: Kernel, size: int) -> None:
    """Each step leaves a value that lives to the end."""
    values = [k.load(0)]
    for i in range(size):
        values.append(barrier_with_value(k, i, values[-1]))
    x = values.pop()
    for value in values:
        x = k.op("addi", k.mix(x), value)
    k.store(x, 0)


def floats(k: Kernel, size: int) -> None:
    low = k.op("andi", k.load(0), 255)
    x = y = k.define(f"arith.uitofp {low.name} : i32 to f32", low.data.astype(np.float32), "f32")
    for i in range(size):
        y = k.op("addf", k.op("mulf", y, 0.5 + i % 256 / 1024), x)
    k.store(k.define(f"arith.bitcast {y.name} : f32 to i32", y.data.view(np.uint32)), 0)


def independent(k: Kernel, size: int) -> None:
    values = [k.load(row) for row in range(32)]
    for i in range(size):
        values[i % 32] = k.mix(values[i % 32])
    for row, value in enumerate(values):
        k.store(value, row)


def accesses(k: Kernel, i: int, x: Value) -> Value:
    x = k.op("addi", k.load(k.op("andi", k.op("addi", k.trips, i), ROWS - 1)), k.mix(x))
    k.store(x, i)
    return x


def branches(k: Kernel, i: int, x: Value) -> Value:
    def body() -> Value:
        k.store(x, i)
        return k.op("addi", x, k.load(i))

    x = k.mix(x)
    return k.branch(k.below(x, 2**30), x, body)


def loops(k: Kernel, i: int, x: Value) -> Value:
    return k.loop(k.trips, x, lambda trip, y: k.op("addi", k.mix(y), k.load(trip)))


def short_loops(k: Kernel, i: int, x: Value) -> Value:
    return k.loop(k.constant(4), x, lambda trip, y: k.op("addi", k.mix(y), k.load(trip)))


def divergent_loops(k: Kernel, i: int, x: Value) -> Value:
    return k.loop(k.op("andi", x, 7), k.mix(x), lambda trip, y: k.op("addi", k.mix(y), trip))


def shuffles(k: Kernel, i: int, x: Value) -> Value:
    return k.op("addi", k.mix(x), k.shuffle(x, 1 << i % 5))


def reductions(k: Kernel, i: int, x: Value) -> Value:
    total = k.define(f"gpu.all_reduce add {x.name} uniform {{}} : (i32) -> i32",
                     np.full(THREADS, x.data.sum(dtype=np.uint32)))
    return k.op("addi", k.mix(x), total)


def calls(k: Kernel, size: int) -> None:
    x = k.load(0)
    helpers = [k.call(x, lambda y: k.mix(k.mix(k.mix(y)))) for _ in range(8)]
    for i in range(size):
        x = helpers[i % 8](x)
    k.store(x, 0)


def long_calls(k: Kernel, size: int) -> None:
    x = k.load(0)
    helper = k.call(x, lambda y: reduce(lambda z, _: k.mix(z), range(300), y))
    for _ in range(size):
        x = helper(x)
    k.store(x, 0)


def guarded(shape: Shape) -> Shape:
    """Puts all of a kernel under a condition that the last threads fail."""
    def body(k: Kernel, size: int) -> Value:
        shape(k, size)
        return k.thread

    def whole(k: Kernel, size: int) -> None:
        inside = k.below(k.op("addi", k.thread, k.trips), THREADS)
        k.branch(inside, k.thread, lambda: body(k, size))

    return whole


def one_divergent_loop(k: Kernel, size: int) -> None:
    def body(trip: Value, x: Value) -> Value:
        for i in range(size):
            x = accesses(k, i, x)
        return x

    x = k.load(0)
    k.store(k.loop(k.op("andi", x, 3), x, body), 0)


def assertions(k: Kernel, i: int, x: Value) -> Value:
    x = k.mix(x)
    k.lines.append(f'cf.assert {k.below(x, 2**32 - 2).name}, "too large"')
    return x


def vectors(k: Kernel, size: int) -> None:
    type, x = "vector<32xi32>", k.load(0)
    spread = k.define(f"vector.broadcast {x.name} : i32 to {type}", np.tile(x.data, (32, 1)), type)
    steps = k.define(f"arith.constant dense<{list(range(32))}> : {type}",
                     np.arange(32, dtype=np.uint32)[:, None], type)
    v = k.op("addi", spread, steps)
    for _ in range(size):
        v = k.mix(v)
    k.store(k.define(f"vector.reduction <add>, {v.name} : {type} into i32",
                     v.data.sum(axis=0, dtype=np.uint32)), 0)


def mixture(seed: int) -> Shape:
    """Steps of all kinds, nested at random in loops and branches."""
    def fill(k: Kernel, x: Value, size: int, is_uniform: bool) -> Value:
        def choose(bound: int) -> int:
            return int(k.random.integers(bound))

        simple: list[Step] = [accesses, branches, loops, divergent_loops, lambda k, i, y: k.mix(y)]
        together: list[Step] = [shuffles, barriers_in_loops, barriers_in_branches]
        steps, values = simple + together * is_uniform, [x]
        while size > 0:
            count, kind = 1 + choose(size), choose(40)
            if kind < 4:
                # The odd kinds depend on the thread.
                number = k.op("muli", x if kind % 2 else k.trips, k.odd())
                inner = partial(fill, k, size=count - 1, is_uniform=is_uniform and kind % 2 == 0)
                x = (k.branch(k.below(number, 3 << 30), x, partial(inner, x)) if kind < 2 else
                     k.loop(k.op("andi", number, 1 if kind % 2 else 3), x, lambda _, y: inner(y)))
            else:
                x = steps[choose(len(steps))](k, choose(ROWS), x)
            size -= count if kind < 4 else 1
            x = k.op("addi", k.mix(x), values[choose(len(values))])
            values.append(x)
        return x

    def shape(k: Kernel, size: int) -> None:
        k.random = np.random.default_rng(seed)
        x = k.load(0)
        for _ in range(0, size, 100):
            x = fill(k, x, min(size, 100), True)
        k.store(x, 0)

    return shape


# Each shape, with its number of steps at full size.
SHAPES: dict[str, tuple[Shape, int]] = {
    "barriers": (repeat(barrier), 800),
    "barriers-with-values": (repeat(barrier_with_value), 800),
    "barriers-in-loops": (repeat(barriers_in_loops), 400),
    "barriers-in-one-loop": (barriers_in_one_loop, 800),
    "barriers-in-branches": (repeat(barriers_in_branches), 400),
    "divergent-barriers": (repeat(divergent_barriers), 400),
    "long-lives": (long_lives, 800),
    "chain": (repeat(lambda k, i, x: k.mix(x)), 10_000),
    "floats": (floats, 20_000),
    "independent": (independent, 10_000),
    "accesses": (repeat(accesses), 3000),
    "branches": (repeat(branches), 1000),
    "loops": (repeat(loops), 400),
    "short-loops": (repeat(short_loops), 1000),
    "divergent-loops": (repeat(divergent_loops), 400),
    "shuffles": (repeat(shuffles), 800),
    "reductions": (repeat(reductions), 100),
    "calls": (calls, 2000),
    "long-calls": (long_calls, 400),
    "guarded": (guarded(independent), 10_000),
    "one-divergent-loop": (one_divergent_loop, 3000),
    "assertions": (repeat(assertions), 1000),
    "vectors": (vectors, 1000),
    "mixture": (mixture(0), 1000),
}
