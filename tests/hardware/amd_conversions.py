"""Conversions to and from packed small floats, with tables of each type's values as the oracle."""

from itertools import product

import numpy as np

from amd_matrices import EIGHT_BITS
from cases import Case, Register, encode, list_values, pack, width_of

SMALL = {**EIGHT_BITS["gfx950"], "fp6": "f6E2M3FN", "bf6": "f6E3M2FN", "fp4": "f4E2M1FN"}
WIDE = ["f32", "f16", "bf16"]


class Conversion:
    """The operands and results for `count` elements of the type `small`, at `field` of a word."""

    def __init__(self, rng, target, small, count, field=0, is_scaled=True):
        self.rng, self.target, self.small, self.count = rng, target, small, count
        self.lanes = 32 if target == "gfx1201" else 64
        self.width = width_of(small)
        self.place = slice(field * count, (field + 1) * count)
        self.table = list_values(small)
        self.codes = rng.choice(np.flatnonzero(np.abs(self.table) < 2000),
                                (self.lanes, max(count, 32 // self.width)))
        self.word = Register(f"vector<{self.codes.shape[1]}x{small}>", pack(self.codes, self.width))
        self.factor = 2.0**(rng.integers(-3, 4, (self.lanes, 1)) * is_scaled)
        self.scale = Register.of(self.factor * 1.75, "f32")  # Its mantissa is ignored.
        self.seeds = rng.integers(0, 2**32, (self.lanes, 1))
        self.seed = Register.of(self.seeds, "i32")
        self.widened = self.table[self.codes[:, self.place]] * self.factor

        # Sources lie at quarters of the way between two neighbours, so there are ties.
        ladder = np.unique(np.abs(self.table[np.abs(self.table) < 2000]))
        step = rng.integers(0, len(ladder) - 1, (self.lanes, count))
        self.below, self.above = ladder[step], ladder[step + 1]
        self.share = rng.integers(0, 4, step.shape) / 4
        self.sign = rng.choice([-1, 1], step.shape)
        self.exact = self.sign * (self.below + self.share * (self.above - self.below))

    def source(self, wide, part=slice(None)):
        return Register.of((self.exact * self.factor)[:, part], wide)

    def pair(self):
        return [self.source("f32", slice(n, None, 2)) for n in range(2)]

    def narrowed(self, is_stochastic=False):
        rounded = self.sign * np.where(self.share + self.seeds / 2**32 < 1, self.below, self.above)
        codes = self.codes.copy()
        codes[:, self.place] = encode(rounded if is_stochastic else self.exact, self.small)
        return Register(self.word.type, pack(codes, self.width))

    def rocdl(self, text, operands, result):
        return Case(self.target, f"%r = rocdl.cvt.{text} : !r", operands, result)

    def amdgpu(self, text, operands, result):
        return Case(self.target, f"%r = amdgpu.{text}", operands, result)


def list_plain(rng, target, name, small):
    one = Conversion(rng, target, small, 1, 2, is_scaled=False)
    floats, rounded = Register.of(one.widened, "f32"), one.narrowed(True)
    yield one.rocdl(f"f32.{name} %a[2]", [one.word.to_words()], floats)
    yield one.amdgpu("ext_packed_fp8 %a[2] : !a to !r", [one.word], floats)
    yield one.rocdl(f"sr.{name}.f32 %a, %b -> %c[2]",
                    [one.source("f32"), one.seed, one.word.to_words()], rounded.to_words())
    yield one.amdgpu("packed_stoch_round_fp8 %a + %b into %c[2] : f32 to !r into !c",
                     [one.source("f32"), one.seed, one.word], rounded)
    two = Conversion(rng, target, small, 2, 1, is_scaled=False)
    yield two.rocdl(f"pk.f32.{name} %a[true]", [two.word.to_words()],
                    Register.of(two.widened, "f32"))
    yield two.rocdl(f"pk.{name}.f32 %a, %b -> %c[true]", [*two.pair(), two.word.to_words()],
                    two.narrowed().to_words())
    yield two.amdgpu("packed_trunc_2xfp8 %a, %b into %c[word 1] : f32 to !r into !c",
                     [*two.pair(), two.word], two.narrowed())


def list_scaled_bytes(rng, name):
    one = Conversion(rng, "gfx950", SMALL[name], 1, 3)
    word = one.word.to_words()
    yield one.rocdl(f"scalef32.f32.{name} %a[3], %b", [word, one.scale],
                    Register.of(one.widened, "f32"))
    yield one.rocdl(f"scalef32.f16.{name} %a[3], %b -> %c[true]",
                    [word, one.scale, Register.of(np.full((64, 2), 7), "f16")],
                    Register.of(np.insert(one.widened, 0, 7, 1), "f16"))
    for wide in WIDE:
        yield one.rocdl(f"scalef32.sr.{name}.{wide} %a, %b, %c -> %d[3]",
                        [one.source(wide), one.seed, one.scale, word],
                        one.narrowed(True).to_words())


def list_scaled_pairs(rng, name, wide):
    field, selector, type = (2, "2", "i32") if name == "fp4" else (1, "true", "vector<2xi16>")
    two = Conversion(rng, "gfx950", SMALL[name], 2, field)
    floats, old = Register.of(two.widened, wide), two.word.to(type)
    yield two.rocdl(f"scalef32.pk.{wide}.{name} %a[{selector}], %b",
                    [two.word.to_words(), two.scale], floats)
    sources = two.pair() if wide == "f32" else [two.source(wide)]
    yield two.rocdl(f"scalef32.pk.{name}.{wide} {'%c, %d' if wide == 'f32' else '%c'}, %a "
                    f"-> %b[{selector}]", [two.scale, old, *sources], two.narrowed().to(type))
    if name == "fp4":
        yield two.rocdl(f"scalef32.sr.pk.fp4.{wide} %a, %b, %c -> %d[2]",
                        [two.source(wide), two.seed, two.scale, old], two.narrowed(True).to(type))
    if wide == "f16":
        yield two.amdgpu(f"scaled_ext_packed %a[{field}], %b : !a to !r",
                         [two.word, two.scale], floats)
        yield two.amdgpu(f"packed_scaled_trunc %a into %b[{field}], %c : !a to !r into !b",
                         [two.source(wide), two.word, two.scale], two.narrowed())


def list_scaled_blocks(rng, name, wide):
    block = Conversion(rng, "gfx950", SMALL[name], 32)
    yield block.rocdl(f"scalef32.pk32.{wide}.{name} %a, %b", [block.word.to_words(), block.scale],
                      Register.of(block.widened, wide))
    yield block.rocdl(f"scalef32.sr.pk32.{name}.{wide} %a, %b, %c",
                      [block.source(wide), block.seed, block.scale],
                      block.narrowed(True).to_words())
    text, sources = (f"2xpk16.{name}.f32 %a, %b, %c", block.pair()) if wide == "f32" else (
        f"pk32.{name}.{wide} %a, %b", [block.source(wide)])
    yield block.rocdl(f"scalef32.{text}", [*sources, block.scale], block.narrowed().to_words())


def list_cases(rng):
    for target in "gfx942", "gfx1201":
        for name, small in EIGHT_BITS[target].items():
            yield from list_plain(rng, target, name, small)
    for name in "fp8", "bf8":
        yield from list_scaled_bytes(rng, name)
    for name, wide in product(SMALL, WIDE):
        yield from (list_scaled_blocks if "6" in name else list_scaled_pairs)(rng, name, wide)

    # Toward zero, the mantissa's 13 low bits go, and an overflow gives the greatest f16.
    values = rng.uniform(-80000, 80000, (64, 2)).astype(np.float32)
    cut = (values.view(np.uint32) >> 13 << 13).view(np.float32).clip(-65504, 65504)
    yield Case("gfx942", "%r = rocdl.cvt.pkrtz %a, %b : !r",
               [Register.of(one, "f32") for one in values.T], Register.of(cut, "f16"))
