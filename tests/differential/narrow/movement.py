"""Steps that move bits between lanes. Each takes a value, and gives another if it applies."""

import functools

from closures.builder import Value, names
from closures.memrefs import View, row_major

from .arithmetic import SMALL_FLOATS, integer_op
from .scope import Scope
from .values import INTEGERS, MAX_LANES, Type, bits_of

REDUCTIONS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori",
              "minui": "minui", "maxui": "maxui", "minsi": "minsi", "maxsi": "maxsi"}


def bitcast(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape:
        return None
    b, old = scope.b, x.type
    elements = SMALL_FLOATS if b.chance(0.15) else INTEGERS
    fitting = [e for e in elements if old.shape[-1] * old.bits % bits_of(e) == 0
               and old.lanes * old.bits // bits_of(e) <= MAX_LANES and e != old.element]
    if not fitting:
        return None
    element, x = scope.rng.choice(fitting), b.without_nans(x)
    bits = bits_of(element)
    new = Type(element, (*old.shape[:-1], old.shape[-1] * old.bits // bits))

    def compute() -> list[int]:
        packed = sum(number << lane * old.bits for lane, number in enumerate(x.now))
        return [packed >> lane * bits & (1 << bits) - 1 for lane in range(new.lanes)]
    return b.op(f"vector.bitcast {x} : {old} to {new}", new, compute)


def shuffle(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape:
        return None
    (rows, *rest), y = x.type.shape, scope.operand(x.type)
    length = x.type.lanes // rows
    count = min(scope.rng.choice([rows, 2, 3, 4, 8, 12]), MAX_LANES // length)
    mask = [scope.rng.randrange(2 * rows) for _ in range(count)]
    return scope.b.rearrange(
        f"vector.shuffle {x}, {y} [{names(mask)}] : {x.type}, {y.type}",
        x.type.shaped(count, *rest), [row * length + i for row in mask for i in range(length)],
        x, y)


def interleave(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape or 2 * x.type.lanes > MAX_LANES:
        return None
    y, lanes = scope.operand(x.type), x.type.lanes
    type = x.type.shaped(*x.type.shape[:-1], 2 * x.type.shape[-1])
    return scope.b.rearrange(f"vector.interleave {x}, {y} : {x.type} -> {type}", type,
                             [i + side for i in range(lanes) for side in (0, lanes)], x, y)


def take_slice(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape:
        return None
    sizes = [scope.rng.randint((n + 1) // 2, n) for n in x.type.shape]
    offsets = [scope.rng.randint(0, n - size) for n, size in zip(x.type.shape, sizes)]
    whole, type = View(None, x.type.shape, row_major(x.type.shape)), x.type.shaped(*sizes)
    return scope.b.rearrange(
        f"vector.extract_strided_slice {x} {{offsets = {offsets}, sizes = {sizes},"
        f" strides = {[1] * len(sizes)}}} : {x.type} to {type}", type,
        View(None, type.shape, whole.strides, whole.locate(offsets)).positions(), x)


def reshape(scope: Scope, x: Value) -> Value:
    b, lanes = scope.b, x.type.lanes
    if not x.type.shape:
        type = x.type.shaped(scope.rng.choice([2, 3, 4, 8, 12]))
        return b.rearrange(f"vector.broadcast {x} : {x.type} to {type}", type, [0] * type.lanes, x)
    if len(x.type.shape) == 2 and b.chance(0.6):
        type = x.type.shaped(*reversed(x.type.shape))
        return b.rearrange(f"vector.transpose {x}, [1, 0] : {x.type} to {type}", type,
                           View(None, type.shape, (1, type.shape[0])).positions(), x)
    rows = scope.rng.choice([n for n in range(1, 5) if lanes % n == 0])
    return b.reshape(x, rows, lanes // rows) if rows > 1 else b.flatten(x)


def extract_or_insert(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape:
        return None
    b, (rows, *rest) = scope.b, x.type.shape
    part, i = x.type.shaped(*rest), scope.index(rows)
    n = part.lanes
    if b.chance(0.4):
        return b.op(f"vector.extract {x}[{i}] : {part} from {x.type}", part,
                    lambda: x.now[i.now * n:][:n])
    y = scope.operand(part)
    return b.op(f"vector.insert {y}, {x}[{i}] : {part} into {x.type}", x.type,
                lambda: x.now[:i.now * n] + y.now + x.now[i.now * n + n:])


def reduce(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape or x.type.is_float:
        return None
    kind = scope.rng.choice(list(REDUCTIONS))
    apply, mask = integer_op(REDUCTIONS[kind], x.type.bits), (1 << x.type.bits) - 1
    type = x.type.shaped(*x.type.shape[1:])
    first = scope.operand(type)
    text = f"vector.reduction <{kind}>, {x}, {first} : {x.type} into {type}"
    if type.shape:
        text = f"vector.multi_reduction <{kind}>, {x}, {first} [0] : {x.type} to {type}"
    return scope.b.op(text, type, lambda: [
        functools.reduce(lambda p, q: apply(p, q) & mask, x.now[lane::type.lanes], first.now[lane])
        for lane in range(type.lanes)])


def pass_through(scope: Scope, x: Value) -> Value:
    """Sends the value through a call, a loop or a branch."""
    b, way = scope.b, scope.rng.randrange(4)
    if way == 0:
        return b.outline([scope.operand(x.type), x], lambda _, same: same)
    if way == 1 and not x.type.is_float:
        y = scope.operand(x.type)
        return b.fold(scope.index(4), x, lambda _, total: b.lanewise(
            f"arith.addi {total}, {y} : {x.type}", x.type, int.__add__, total, y))
    y, odd = scope.operand(x.type), b.is_odd(scope.index(2))
    text = f"arith.select {odd}, {y}, {x} : {x.type}"
    if way == 2:
        text = (f"scf.if {odd} -> ({x.type}) {{\n  scf.yield {y} : {x.type}\n}}"
                f" else {{\n  scf.yield {x} : {x.type}\n}}")
    return b.op(text, x.type, lambda: (y if odd.now else x).now)
