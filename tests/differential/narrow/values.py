"""Scalars and vectors of any element type. Each is evaluated as a flat list of bit patterns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from closures.builder import Value, names, signed, width
from closures.kernels import KernelBuilder

from .floats import FLOATS

INTEGERS = [f"i{n}" for n in (1, 1, 1, 2, 2, 3, 4, 4, 4, 5, 6, 6, 7, 8, 8, 12, 16, 24, 32, 48, 64)]
MAX_LANES = 48


def bits_of(element: str) -> int:
    return FLOATS[element].sign.bit_length() if element in FLOATS else width(element)


@dataclass(frozen=True)
class Type:
    element: str
    shape: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"vector<{self.dimensions}>" if self.shape else self.element

    @property
    def dimensions(self) -> str:
        return "x".join([*map(str, self.shape), self.element])

    @property
    def bits(self) -> int:
        return bits_of(self.element)

    @property
    def lanes(self) -> int:
        return math.prod(self.shape)

    @property
    def is_float(self) -> bool:
        return self.element in FLOATS

    def of(self, element: str) -> "Type":
        return Type(element, self.shape)

    def shaped(self, *shape: int) -> "Type":
        return Type(self.element, shape)

    def literal(self, numbers: Sequence[int]) -> str:
        def spell(number: int) -> str:
            if self.is_float:
                return f"0x{number:X}"
            return str(signed(number, self.bits)) if self.bits > 1 else str(bool(number)).lower()
        text = nest(list(map(spell, numbers)), self.shape, "[{}]")
        return f"dense<{text}>" if self.shape else text


def nest(items: list[str], shape: Sequence[int], brackets: str) -> str:
    for size in reversed(shape):
        items = [brackets.format(names(items[i:i + size])) for i in range(0, len(items), size)]
    return items[0]


class VectorBuilder(KernelBuilder):
    def dense(self, type: Type, numbers: Sequence[int]) -> Value:
        suffix = "" if type == Type("i1") else f" : {type}"
        return self.known(f"arith.constant {type.literal(numbers)}{suffix}", type, list(numbers))

    def splat(self, type: Type, number: int) -> Value:
        return self.dense(type, [number] * type.lanes)

    def lanewise(self, text: str, type: Type, apply: Callable[..., Any], *xs: Value) -> Value:
        mask = (1 << type.bits) - 1
        return self.op(text, type,
                       lambda: [apply(*lane) & mask for lane in zip(*(x.now for x in xs))])

    def rearrange(self, text: str, type: Type, picks: Sequence[int], *xs: Value) -> Value:
        """Emits an op that picks lanes from those of its operands, laid end to end."""
        def compute() -> list[int]:
            lanes = [lane for x in xs for lane in x.now]
            return [lanes[pick] for pick in picks]
        return self.op(text, type, compute)

    def reshape(self, x: Value, *shape: int) -> Value:
        type = x.type.shaped(*shape)
        if type == x.type:
            return x
        text = f"vector.shape_cast {x} : {x.type} to {type}"
        if not x.type.shape:
            text = f"vector.broadcast {x} : {x.type} to {type}"
        elif not shape:
            text = f"vector.extract {x}[{names([0] * len(x.type.shape))}] : {type} from {x.type}"
        return self.op(text, type, lambda: x.now)

    def flatten(self, x: Value) -> Value:
        return self.reshape(x, x.type.lanes)

    def resize(self, x: Value, element: str) -> Value:
        """Truncates integers, or extends them in either way."""
        type, bits = x.type.of(element), x.type.bits
        if type == x.type:
            return x
        name = "trunci" if type.bits < bits else self.rng.choice(["extsi", "extui"])
        return self.lanewise(f"arith.{name} {x} : {x.type} to {type}", type,
                             lambda n: signed(n, bits) if name == "extsi" else n, x)

    def select(self, condition: Value, x: Value, y: Value) -> Value:
        return self.lanewise(f"arith.select {condition}, {x}, {y} : {condition.type}, {x.type}",
                             x.type, lambda c, p, q: p if c else q, condition, x, y)

    def without_nans(self, x: Value) -> Value:
        """Replaces each NaN by zero, since its sign and its payload are not defined."""
        if not x.type.is_float or FLOATS[x.type.element].specials == "finite":
            return x
        decode = FLOATS[x.type.element].decode
        nan = self.lanewise(f"arith.cmpf uno, {x}, {x} : {x.type}", x.type.of("i1"),
                            lambda n: math.isnan(decode(n)), x)
        return self.select(nan, self.splat(x.type, 0), x)

    def as_integers(self, x: Value) -> Value:
        if not x.type.is_float:
            return x
        x, type = self.without_nans(x), x.type.of(f"i{x.type.bits}")
        return self.op(f"arith.bitcast {x} : {x.type} to {type}", type, lambda: x.now)

    def draw_numbers(self, type: Type, count: int) -> list[int]:
        top = 1 << type.bits - 1
        edges = [0, 1, top - 1, top, 2 * top - 1]
        return [self.rng.choice(edges) if self.chance(0.2) else self.rng.getrandbits(type.bits)
                for _ in range(count)]
