"""Affine expressions with bounds on their values, and the ops that take them."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from closures.builder import Value, names
from closures.contents import ContentsBuilder


@dataclass(frozen=True)
class Expr:
    # As a subscript of affine.load spells it.
    text: str
    compute: Callable[[], int]
    low: int
    high: int

    def __str__(self) -> str:
        return self.text

    def __add__(self, other: "Expr | int") -> "Expr":
        if other == 0:
            return self
        y = other if isinstance(other, Expr) else literal(other)
        f, g = self.compute, y.compute
        return Expr(f"{self} + {y}", lambda: f() + g(), self.low + y.low, self.high + y.high)

    def __mul__(self, factor: int) -> "Expr":
        if factor == 1:
            return self
        f = self.compute
        return Expr(f"({self}) * {factor}", lambda: f() * factor,
                    *sorted([self.low * factor, self.high * factor]))

    def __floordiv__(self, divisor: int) -> "Expr":
        f = self.compute
        return Expr(f"({self}) floordiv {divisor}", lambda: f() // divisor,
                    self.low // divisor, self.high // divisor)

    def __mod__(self, divisor: int) -> "Expr":
        f = self.compute
        return Expr(f"({self}) mod {divisor}", lambda: f() % divisor, 0, divisor - 1)


def literal(number: int) -> Expr:
    return Expr(str(number), lambda: number, number, number)


def dimension(i: Value, low: int, high: int) -> Expr:
    return Expr(i.name, lambda: i.now, low, high)


def symbol(s: Value) -> Expr:
    return Expr(f"symbol({s})", lambda: s.now, s.now, s.now)


def applied(kind: str, body: str) -> str:
    """Spells a map or a set with its operands. `body` has their names in place of d0 and s0."""
    symbols = list(dict.fromkeys(re.findall(r"symbol\((%\w+)\)", body)))
    body = re.sub(r"symbol\((%\w+)\)", lambda match: f"s{symbols.index(match[1])}", body)
    dimensions = list(dict.fromkeys(re.findall(r"%\w+", body)))
    body = re.sub(r"%\w+", lambda match: f"d{dimensions.index(match[0])}", body)
    ds = names([f"d{n}" for n in range(len(dimensions))])
    ss = names([f"s{n}" for n in range(len(symbols))])
    return f"affine_{kind}<({ds})[{ss}] {body}>({names(dimensions)})[{names(symbols)}]"


def evaluate(subscripts: Sequence[Expr]) -> list[int]:
    return [subscript.compute() for subscript in subscripts]


class AffineBuilder(ContentsBuilder):
    # A plain program keeps to what a dependence analysis models, so that its loops get mapped.
    plain = False

    def obscures(self, probability: float) -> bool:
        """Decides on a construct that may be enough to keep a parallel loop on the host."""
        return not self.plain and self.chance(probability)

    def apply(self, e: Expr) -> Value:
        result = self.op(f"affine.apply {applied('map', f'-> ({e})')}", "index", e.compute)
        result.now = e.low
        return result

    def affine_load(self, m: Value, at: Sequence[Expr]) -> Value:
        return self.op(f"affine.load {m}[{names(at)}] : {m.type}", m.type.element,
                       lambda: m.now[evaluate(at)])

    def affine_store(self, x: Value, m: Value, at: Sequence[Expr]) -> None:
        self.effect(f"affine.store {x}, {m}[{names(at)}] : {m.type}",
                    lambda: operator.setitem(m.now, evaluate(at), x.now))

    def affine_if(self, e: Expr, equality: bool, then: Callable[[], Any],
                  otherwise: Callable[[], Any]) -> None:
        """Branches on `e == 0` or `e >= 0`."""
        with self.region() as first:
            then()
        with self.region() as second:
            otherwise()
        holds = operator.eq if equality else operator.ge
        condition = applied("set", f": ({e} {'==' if equality else '>='} 0)")
        self.effect(f"affine.if {condition} {first} else {second}",
                    lambda: (first if holds(e.compute(), 0) else second).run())

    def affine_for(self, lower: Sequence[Expr], upper: Sequence[Expr], step: int,
                   build: Callable[..., Any], first: Value | None = None) -> Any:
        """Emits a loop around `build(i)`, or `build(i, carried)` if there is a `first` value."""
        i = self.value("index")
        carried = [self.value(first.type)] if first else []
        index = dimension(i, max(e.low for e in lower), min(e.high for e in upper) - 1)
        with self.region() as body:
            updated = build(index, *carried)
            if first:
                self.line(f"affine.yield {updated} : {first.type}")

        def run() -> Any:
            result = first and first.now
            for i.now in range(max(evaluate(lower)), min(evaluate(upper)), step):
                if first:
                    carried[0].now = result
                body.run()
                result = first and updated.now
            return result
        head = (f"affine.for {i} = max {applied('map', f'-> ({names(lower)})')}"
                f" to min {applied('map', f'-> ({names(upper)})')} step {step}")
        if not first:
            return self.effect(f"{head} {body}", run)
        return self.op(f"{head} iter_args({carried[0]} = {first}) -> ({first.type}) {body}",
                       first.type, run)
