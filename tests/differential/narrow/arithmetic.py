"""Steps that compute lane by lane. Each takes a value, and gives another if it applies."""

import operator
from collections.abc import Callable

from closures.builder import BINARY, Value, signed

from .floats import FLOATS
from .scope import Scope
from .values import INTEGERS, Type, bits_of

SIGNED: dict[str, Callable[[int, int], int]] = {
    "maxsi": max, "minsi": min, "floordivsi": operator.floordiv,
    "divsi": lambda x, y: x // y if x >= 0 else -(-x // y),
    "remsi": lambda x, y: x % y if x >= 0 else -(-x % y),
    "shrsi": operator.rshift,
}
UNARY: dict[str, Callable[[int, int], int]] = {
    "ctpop": lambda x, bits: x.bit_count(),
    "ctlz": lambda x, bits: bits - x.bit_length(),
    "cttz": lambda x, bits: (x & -x).bit_length() - 1 if x else bits,
    "absi": lambda x, bits: abs(signed(x, bits)),
}
COMPARISONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le,
               "gt": operator.gt, "ge": operator.ge}
SMALL_FLOATS = ["f16", "bf16", "f16", "bf16", "f8E4M3FN", "f8E5M2", "f4E2M1FN", *list(FLOATS)[2:]]


def integer_op(name: str, bits: int) -> Callable[[int, int], int]:
    if name in SIGNED:
        return lambda x, y: SIGNED[name](signed(x, bits), signed(y, bits))
    return BINARY[name]


def binary(scope: Scope, x: Value) -> Value | None:
    if x.type.is_float:
        return None
    b, type = scope.b, x.type

    def apply(name: str, p: Value, q: Value) -> Value:
        return b.lanewise(f"arith.{name} {p}, {q} : {type}", type, integer_op(name, type.bits),
                          p, q)
    name, y = scope.rng.choice([*BINARY, *SIGNED]), scope.operand(type)
    if name.startswith("sh"):
        y = apply("remui", y, b.splat(type, type.bits))
    elif "div" in name or "rem" in name:
        if name in SIGNED:
            if type.bits == 1:
                return None
            y = apply("andi", y, b.splat(type, (1 << type.bits - 1) - 1))
        y = apply("ori", y, b.splat(type, 1))
    return apply(name, x, y)


def unary(scope: Scope, x: Value) -> Value | None:
    if x.type.is_float:
        return None
    name = scope.rng.choice(list(UNARY))
    return scope.b.lanewise(f"math.{name} {x} : {x.type}", x.type,
                            lambda n: UNARY[name](n, x.type.bits), x)


def resize(scope: Scope, x: Value) -> Value:
    return scope.b.resize(scope.b.as_integers(x), scope.rng.choice(INTEGERS))


def compare(scope: Scope, x: Value) -> Value:
    b, type, y = scope.b, x.type, scope.operand(x.type)
    relation = scope.rng.choice(["eq", "lt", "le", "gt", "ge"] + ["ne"] * (not type.is_float))
    kind = "o" if type.is_float else "" if relation in ("eq", "ne") else scope.rng.choice("su")

    def meaning(n: int) -> float:
        if type.is_float:
            return FLOATS[type.element].decode(n)
        return signed(n, type.bits) if kind == "s" else n
    holds = b.lanewise(f"arith.cmp{'f' if type.is_float else 'i'} {kind}{relation}, {x}, {y}"
                       f" : {type}", type.of("i1"),
                       lambda p, q: COMPARISONS[relation](meaning(p), meaning(q)), x, y)
    return holds if b.chance(0.5) else b.select(holds, x, scope.operand(type))


def convert(scope: Scope, x: Value, element: str) -> Value:
    b, type = scope.b, x.type.of(element)
    source, target = FLOATS[x.type.element], FLOATS[element]
    if target.specials == "finite":
        x = b.without_nans(x)
    name = "extf" if type.bits > x.type.bits else "truncf"
    return b.lanewise(f"arith.{name} {x} : {x.type} to {type}", type,
                      lambda n: target.encode(source.decode(n)), x)


def convert_float(scope: Scope, x: Value) -> Value | None:
    b, element = scope.b, scope.rng.choice([*SMALL_FLOATS, *["f32"] * 6, "f64", "f64"])
    if x.type.is_float:
        return None if bits_of(element) == x.type.bits else convert(scope, x, element)
    if x.type.bits > 32 or b.chance(0.6):
        return None
    name, type = scope.rng.choice(["sitofp", "uitofp"]), x.type.of(element)
    return b.lanewise(
        f"arith.{name} {x} : {x.type} to {type}", type,
        lambda n: FLOATS[element].encode(signed(n, x.type.bits) if name == "sitofp" else n), x)


def round_ties(scope: Scope, shape: tuple[int, ...]) -> Value:
    """Starts a chain by truncating the numbers that are the hardest to round."""
    element = scope.rng.choice(SMALL_FLOATS)
    wide = scope.rng.choice([w for w in ("f64", "f32", "f32", "f16", "bf16")
                             if bits_of(w) > bits_of(element)])
    x = scope.source(Type(wide, shape), lambda count: [
        FLOATS[element].draw_tie(scope.rng, FLOATS[wide]) for _ in range(count)])
    return convert(scope, x, element)


def float_arithmetic(scope: Scope, x: Value) -> Value | None:
    if not x.type.is_float or x.type.bits > 16:
        return None
    # A double has over twice their precision, so rounding to it first changes nothing.
    name, apply = scope.rng.choice([("addf", operator.add), ("subf", operator.sub),
                                    ("mulf", operator.mul)])
    format, y = FLOATS[x.type.element], scope.operand(x.type)
    return scope.b.lanewise(
        f"arith.{name} {x}, {y} : {x.type}", x.type,
        lambda p, q: format.encode(apply(format.decode(p), format.decode(q))), x, y)
