"""Values, blocks, functions, integer arithmetic and structured control flow."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from case import Case


@dataclass(eq=False)
class Value:
    name: str
    type: Any
    now: Any = None

    def __str__(self) -> str:
        return self.name


def names(values: Sequence[Any]) -> str:
    return ", ".join(map(str, values))


def types(values: Sequence[Value]) -> str:
    return names([value.type for value in values])


def declare(values: Sequence[Value]) -> str:
    return names([f"{value}: {value.type}" for value in values])


def width(type: str) -> int:
    return 64 if type == "index" else int(type[1:])


def signed(number: int, bits: int) -> int:
    return number - (number >> bits - 1 << bits)


@dataclass
class Block:
    lines: list[str] = field(default_factory=list)
    steps: list[tuple[Value, Callable[[], Any]]] = field(default_factory=list)

    def run(self) -> None:
        for value, compute in self.steps:
            value.now = compute()

    def __str__(self) -> str:
        return "{\n" + "".join(f"  {line}\n" for line in self.lines) + "}"


@dataclass
class Function:
    name: str
    parameters: list[Value]
    body: Block
    result: Value | None


BINARY: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add, "subi": operator.sub, "muli": operator.mul, "andi": operator.and_,
    "ori": operator.or_, "xori": operator.xor, "maxui": max, "minui": min,
    "remui": operator.mod, "divui": operator.floordiv, "shrui": operator.rshift,
    "shli": operator.lshift,
}

# Volatile accesses hide a number from both MLIR and LLVM.
OPAQUE = """func.func private @opaque(%x: i64) -> i64 {
  %one = arith.constant 1 : i64
  %slot = llvm.alloca %one x i64 : (i64) -> !llvm.ptr
  llvm.store volatile %x, %slot : i64, !llvm.ptr
  %y = llvm.load volatile %slot : !llvm.ptr -> i64
  return %y : i64
}"""


class Builder:
    def __init__(self, rng: random.Random):
        self.rng = rng
        self.main = self.block = Block()
        self.symbols: list[str] = []
        self.printed: list[str] = []
        self.count = 0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def value(self, type: Any, now: Any = None) -> Value:
        return Value(self.fresh("%v"), type, now)

    def define(self, symbol: str) -> None:
        if symbol not in self.symbols:
            self.symbols.append(symbol)

    def line(self, text: str) -> None:
        self.block.lines += text.split("\n")

    def effect(self, text: str, perform: Callable[[], Any]) -> None:
        self.line(text)
        self.block.steps.append((Value("", None), perform))

    def op(self, text: str, type: Any, compute: Callable[[], Any]) -> Value:
        result = self.value(type)
        self.line(f"{result} = {text}")
        self.block.steps.append((result, compute))
        return result

    def known(self, text: str, type: Any, now: Any) -> Value:
        """Emits an op whose result is the same whenever it runs."""
        result = self.value(type, now)
        self.line(f"{result} = {text}")
        return result

    @contextmanager
    def region(self) -> Iterator[Block]:
        outer, self.block = self.block, Block()
        yield self.block
        self.block = outer

    def constant(self, number: int, type: str = "index") -> Value:
        number %= 1 << width(type)
        return self.known(f"arith.constant {signed(number, width(type))} : {type}", type, number)

    def opaque(self, number: int, type: str = "index") -> Value:
        """Returns a number that no compiler knows. It is for host code."""
        self.define(OPAQUE)
        call = f"func.call @opaque({self.constant(number, 'i64')}) : (i64) -> i64"
        result = self.cast(self.known(call, "i64", number), type)
        result.now = number
        return result

    def number(self, number: int, type: str = "index") -> Value:
        return (self.opaque if self.chance(0.5) else self.constant)(number, type)

    def cast(self, x: Value, type: str) -> Value:
        if x.type == type:
            return x
        name = "extui" if width(type) > width(x.type) else "trunci"
        if "index" in (x.type, type):
            name = "index_castui"
        mask = (1 << width(type)) - 1
        return self.op(f"arith.{name} {x} : {x.type} to {type}", type, lambda: x.now & mask)

    def binary(self, name: str, x: Value, other: Value | int) -> Value:
        y = other if isinstance(other, Value) else self.constant(other, x.type)
        apply, mask = BINARY[name], (1 << width(x.type)) - 1
        return self.op(f"arith.{name} {x}, {y} : {x.type}", x.type,
                       lambda: apply(x.now, y.now) & mask)

    def mix(self, x: Value, y: Value) -> Value:
        """Combines two numbers so that a change of either, or of their order, shows."""
        scaled = self.binary("muli", x, self.rng.choice([3, 5, 7, 11]))
        return self.binary(self.rng.choice(["addi", "subi", "xori"]), scaled, y)

    def is_odd(self, x: Value) -> Value:
        return self.cast(x, "i1")

    def print(self, x: Value) -> None:
        self.effect(f"vector.print {x} : {x.type}",
                    lambda: self.printed.append(str(signed(x.now, width(x.type)))))

    def when(self, condition: Value, build: Callable[[], Any]) -> None:
        with self.region() as body:
            build()
        self.effect(f"scf.if {condition} {body}", lambda: body.run() if condition.now else None)

    def repeat(self, trips: Value, build: Callable[[Value], Any]) -> None:
        zero, one, i = self.constant(0), self.constant(1), self.value("index", 0)
        with self.region() as body:
            build(i)

        def run() -> None:
            for i.now in range(trips.now):
                body.run()
        self.effect(f"scf.for {i} = {zero} to {trips} step {one} {body}", run)

    def fold(self, trips: Value, first: Value, build: Callable[[Value, Value], Value]) -> Value:
        """Emits an scf.for that carries one value, which `build(i, carried)` updates."""
        zero, one, i = self.constant(0), self.constant(1), self.value("index", 0)
        carried = self.value(first.type, first.now)
        with self.region() as body:
            updated = build(i, carried)
            self.line(f"scf.yield {updated} : {first.type}")

        def run() -> Any:
            carried.now = first.now
            for i.now in range(trips.now):
                body.run()
                carried.now = updated.now
            return carried.now
        return self.op(f"scf.for {i} = {zero} to {trips} step {one} iter_args({carried} = {first})"
                       f" -> ({first.type}) {body}", first.type, run)

    def function(self, samples: Sequence[Value], build: Callable[..., Value | None]) -> Function:
        """Defines a function whose parameters are like `samples`, as `build` sees them."""
        parameters = [self.value(sample.type, sample.now) for sample in samples]
        with self.region() as body:
            result = build(*parameters)
            self.line(f"return {result} : {result.type}" if result else "return")
        name = self.fresh("@f")
        visibility = self.rng.choice(["", "private "])
        arrow = f" -> {result.type}" if result else ""
        self.symbols.append(f"func.func {visibility}{name}({declare(parameters)}){arrow} {body}")
        return Function(name, parameters, body, result)

    def call(self, callee: Function, arguments: Sequence[Value]) -> Any:
        def run() -> Any:
            for parameter, argument in zip(callee.parameters, arguments):
                parameter.now = argument.now
            callee.body.run()
            return callee.result and callee.result.now
        text = f"func.call {callee.name}({names(arguments)}) : ({types(arguments)}) -> "
        if not callee.result:
            return self.effect(text + "()", run)
        result = self.op(text + str(callee.result.type), callee.result.type, run)
        result.now = callee.result.now
        return result

    def outline(self, arguments: Sequence[Value], build: Callable[..., Value | None]) -> Any:
        return self.call(self.function(arguments, build), arguments)

    def finish(self, options: Sequence[str] = ()) -> Case:
        self.line("return")
        self.main.run()
        text = "\n".join([*self.symbols, f"func.func @main() {self.main}"])
        if "gpu.module" in text:
            text = f"module attributes {{gpu.container_module}} {{\n{text}\n}}"
        return Case(text + "\n", self.printed, list(options))
