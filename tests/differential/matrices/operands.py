"""Random operands of matrix instructions, as bits, that dwell on the edges of the arithmetic."""

import hashlib
import math
from dataclasses import dataclass

import numpy as np


class Random:
    """Draws from SHAKE-128, since NumPy's generators may change between its versions."""

    def __init__(self, seed):
        self.seed = seed
        self.draws = 0

    def below(self, limit, shape):
        self.draws += 1
        data = hashlib.shake_128(f"{self.seed}:{self.draws}".encode()).digest(8 * math.prod(shape))
        return (np.frombuffer(data, "<i8").reshape(shape) & (2**63 - 1)) % limit

    def around(self, centre, spread, shape):
        return centre + self.below(2 * spread + 1, shape) - spread

    def pick(self, choices, shape):
        return np.choose(self.below(len(choices), shape), choices)

    def percent(self, chance, shape):
        return self.below(100, shape) < chance


@dataclass(frozen=True)
class Float:
    exponent_bits: int
    fraction_bits: int
    has_infinity: bool = True

    @property
    def width(self):
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def bias(self):
        return 2 ** (self.exponent_bits - 1) - 1

    def draw_power(self, random, exponent):
        """Returns `2**exponent` or its negation, or the least subnormal if that is larger."""
        field = exponent + self.bias
        subnormal = 1 << (field + self.fraction_bits - 1).clip(0, self.fraction_bits)
        sign = random.below(2, field.shape) << (self.width - 1)
        return sign | np.where(field > 0, field << self.fraction_bits, subnormal)

    def draw(self, random, exponent, is_plain, shape, group):
        """Returns floats near `2**exponent`, of a kind that is drawn for each `group` of them.

        Plain floats are powers of two, whose sums often lie halfway between two results.
        """
        ones, top = 2**self.fraction_bits - 1, 2**self.exponent_bits - 1
        spread = random.pick([0, 0, 1, 2, 4, 8, 16, top], group)
        field = random.around(exponent + self.bias, spread, shape).clip(0, top - self.has_infinity)
        noise = random.below(ones + 1, shape)
        cut = random.below(self.fraction_bits + 1, shape)
        fraction = random.pick([noise] * 3 + [noise >> cut, noise >> cut << cut, ones], group)
        fraction = np.where(is_plain, field == 0, fraction)
        magnitude = field << self.fraction_bits | fraction
        infinity = top << self.fraction_bits | (0 if self.has_infinity else ones)
        magnitude = np.minimum(magnitude, infinity - 1)
        magnitude *= random.percent(random.pick([100] * 6 + [50, 50, 15, 0], group), shape)
        edge = random.pick([0, 1, ones, ones + 1, infinity - 1, infinity, infinity,
                            infinity | noise >> cut], shape)
        is_edge = random.percent(random.pick([0] * 15 + [15], group), shape)
        sign = random.percent(random.pick([0, 50, 50, 100], group), shape).astype(np.int64)
        return sign << (self.width - 1) | np.where(is_edge, edge, magnitude)


@dataclass(frozen=True)
class Integer:
    width: int

    def draw(self, random, shape, group):
        noise, half = random.below(2**self.width, shape), 2 ** (self.width - 1)
        edge = random.pick([0, half - 1, half, 2 * half - 1], shape)
        return random.pick([noise, noise, edge], group)


TYPES = {
    "f64": Float(11, 52), "f32": Float(8, 23), "tf32": Float(8, 23), "f16": Float(5, 10),
    "bf16": Float(8, 7), "e5m2": Float(5, 2), "e4m3": Float(4, 3, has_infinity=False),
    "s32": Integer(32), "s8": Integer(8), "u8": Integer(8), "s4": Integer(4), "u4": Integer(4),
    "b1": Integer(1),
}


def draw_integers(random, types, count, m, n, k):
    a = types[0].draw(random, (count, m, k), (count, m, 1))
    b = types[1].draw(random, (count, k, n), (count, 1, n))
    # Most accumulators are so near to overflow that a partial sum may cross it.
    shape = count, m, n
    c = random.around(random.pick([0, 2**31, 2**31], shape), 2 ** random.below(20, shape), shape)
    return a, b, np.where(random.percent(10, shape), random.below(2**32, shape), c % 2**32)


def draw_floats(random, types, count, m, n, k):
    type_a, type_b, type_c = types
    tiles, rows, columns = (count, 1, 1), (count, m, 1), (count, 1, n)
    # Aim the products at 1, at the accumulator's underflow or overflow, or anywhere.
    limit = type_c.bias
    aim = random.pick([0, 0, -limit, -limit - type_c.fraction_bits, limit,
                       random.around(0, type_a.bias + type_b.bias, tiles)], tiles)
    exponent_b = random.around(aim // 2, 4, columns).clip(-type_b.bias, type_b.bias)
    exponent_a = random.around(aim - aim // 2, 6, rows).clip(-type_a.bias, type_a.bias)
    is_plain = random.percent(20, tiles)
    a = type_a.draw(random, exponent_a, is_plain, (count, m, k), rows)
    b = type_b.draw(random, exponent_b, is_plain, (count, k, n), columns)
    offset = random.around(0, random.pick([2, 12, 30], rows), (count, m, n))
    c = type_c.draw(random, exponent_a + exponent_b + offset, is_plain, (count, m, n), rows)

    # In some tiles most products cancel in pairs, which lays bare the bits that were dropped.
    partner = np.arange(k) ^ 2 ** random.below(k.bit_length() - 1, tiles)
    chance = random.pick([0, 0, 80, 100], tiles)
    cancels = (partner < np.arange(k)) & random.percent(chance, (count, 1, k))
    sign = np.int64(1) << (type_a.width - 1)
    a = np.where(cancels, np.take_along_axis(a, partner, 2) ^ sign, a)
    b = np.where(cancels.swapaxes(1, 2), np.take_along_axis(b, partner.swapaxes(1, 2), 1), b)
    return a, b, c


def draw_underflows(random, types, count, m, n, k):
    """One product is about half the least subnormal, and another may be large enough to tip it."""
    type_a, type_b, type_c = types
    half = -type_c.bias - type_c.fraction_bits
    a, b = np.zeros((count, m, k), np.int64), np.zeros((count, k, n), np.int64)
    for i, limit in enumerate([2, 14]):
        a[:, :, i] = type_a.draw_power(random, half // 2 + 1 - random.below(limit, (count, m)))
        b[:, i] = type_b.draw_power(random, half - half // 2 - random.below(limit, (count, n)))
    return a, b, np.zeros((count, m, n), np.int64)


def draw_operands(seed, form, count):
    """Returns `count` each of A, B and C; and for a sparse A, the nibbles of a warp's metadata."""
    random = Random(f"{seed}:{form}")
    types, shape = [TYPES[name] for name in (form.a, form.b, form.c)], (form.m, form.n, form.k)
    if form.d == "s32":
        a, b, c = draw_integers(random, types, count, *shape)
    else:
        few = count // 32
        a, b, c = map(np.concatenate, zip(draw_floats(random, types, count - few, *shape),
                                          draw_underflows(random, types, few, *shape)))
    if form.op != "sparse":
        return a, b, c
    # A nibble has two ascending places out of four. A tf32 takes two neighbours.
    places = [0b0100, 0b1110] + [0b1000, 0b1100, 0b1001, 0b1101] * (form.a != "tf32")
    return a[:, :, :form.k // 2], b, c, random.pick(places, (count, 32, 8))
