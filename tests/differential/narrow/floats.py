"""Float formats, as bit patterns, with rounding to the nearest and ties to even."""

import math
import random
from dataclasses import dataclass
from functools import cached_property


@dataclass(frozen=True)
class Format:
    exponent: int
    mantissa: int
    bias: int
    # "ieee" has infinities and NaNs. "fn" has a NaN of all ones, "fnuz" has one in place of the
    # negative zero, and "finite" has none.
    specials: str

    @cached_property
    def sign(self) -> int:
        return 1 << self.exponent + self.mantissa

    @cached_property
    def largest(self) -> int:
        return self.sign - 1 - {"ieee": 1 << self.mantissa, "fn": 1}.get(self.specials, 0)

    @cached_property
    def nan(self) -> int:
        assert self.specials != "finite"
        return self.sign if self.specials == "fnuz" else self.sign - 1

    def decode(self, bits: int) -> float:
        magnitude, sign = bits & self.sign - 1, -1.0 if bits & self.sign else 1.0
        if self.specials == "ieee" and magnitude == self.largest + 1:
            return sign * math.inf
        if magnitude > self.largest or (self.specials == "fnuz" and bits == self.nan):
            return math.nan
        exponent, fraction = divmod(magnitude, 1 << self.mantissa)
        significand = fraction + (bool(exponent) << self.mantissa)
        return sign * math.ldexp(significand, max(exponent, 1) - self.bias - self.mantissa)

    def encode(self, x: float) -> int:
        if math.isnan(x):
            return self.nan
        if math.isinf(x):
            magnitude = self.largest + 1
        else:
            exponent = max(math.frexp(x)[1] - 1 + self.bias, 1) if x else 1
            significand = round(math.ldexp(abs(x), self.bias + self.mantissa - exponent))
            magnitude = (exponent - 1 << self.mantissa) + significand
        if magnitude > self.largest:
            if self.specials in ("fn", "fnuz"):
                return self.nan
            magnitude = self.largest + (self.specials == "ieee")
        negative = math.copysign(1, x) < 0 and (magnitude or self.specials != "fnuz")
        return magnitude | (self.sign if negative else 0)

    def draw_tie(self, rng: random.Random, wide: "Format") -> int:
        """Returns bits of `wide` at or next to a point where rounding to this format turns."""
        below = rng.choice([0, 1, (1 << self.mantissa) - 1, self.largest,
                            *(rng.randrange(self.largest) for _ in range(6))])
        low = self.decode(below)
        gap = self.decode(below + 1) - low if below < self.largest else low - self.decode(below - 1)
        bits = wide.encode(low + gap / 2) + rng.choice([-1, 0, 0, 1])
        return min(max(bits, 1), wide.largest) | rng.choice([0, wide.sign])


FLOATS = {
    "f64": Format(11, 52, 1023, "ieee"),
    "f32": Format(8, 23, 127, "ieee"),
    "f16": Format(5, 10, 15, "ieee"),
    "bf16": Format(8, 7, 127, "ieee"),
    "f8E5M2": Format(5, 2, 15, "ieee"),
    "f8E4M3": Format(4, 3, 7, "ieee"),
    "f8E3M4": Format(3, 4, 3, "ieee"),
    "f8E4M3FN": Format(4, 3, 7, "fn"),
    "f8E5M2FNUZ": Format(5, 2, 16, "fnuz"),
    "f8E4M3FNUZ": Format(4, 3, 8, "fnuz"),
    "f8E4M3B11FNUZ": Format(4, 3, 11, "fnuz"),
    "f6E2M3FN": Format(2, 3, 1, "finite"),
    "f6E3M2FN": Format(3, 2, 3, "finite"),
    "f4E2M1FN": Format(2, 1, 1, "finite"),
}
