"""The forms of matrix instruction that are compared: an op, a shape, types and modifiers."""

import itertools
from dataclasses import dataclass


@dataclass(frozen=True)
class Form:
    op: str
    m: int
    n: int
    k: int
    # The element types.
    a: str
    b: str
    c: str
    d: str
    modifiers: tuple[str, ...]

    def __str__(self):
        shape = f"m{self.m}n{self.n}k{self.k}"
        return ".".join([self.op, shape, self.d, self.a, self.b, self.c, *self.modifiers])


FP8 = "e4m3 e5m2 e4m3,e5m2 e5m2,e4m3"
WMMA = "16,16,16 32,8,16 8,32,16"

# Each row stands for all combinations of its shapes, types of A and B, types of C and D, and
# modifiers. One type serves for both, and "-" is no modifier.
TABLE = [
    ("mma", "16,8,8 16,8,16", "f16", "f32 f16", "-"),
    ("mma", "16,8,8 16,8,16", "bf16", "f32", "-"),
    ("mma", "16,8,4 16,8,8", "tf32", "f32", "-"),
    ("mma", "16,8,16 16,8,32", FP8, "f32 f16", "-"),
    ("mma", "8,8,4", "f64", "f64", "-"),
    ("mma", "8,8,16 16,8,16 16,8,32", "s8 u8,s8", "s32", "- satfinite"),
    ("mma", "8,8,32 16,8,32 16,8,64", "s4 s4,u4", "s32", "- satfinite"),
    ("mma", "8,8,128 16,8,128 16,8,256", "b1", "s32", "and xor"),
    ("sparse", "16,8,16 16,8,32", "f16", "f32 f16", "-"),
    ("sparse", "16,8,16 16,8,32", "bf16", "f32", "-"),
    ("sparse", "16,8,8 16,8,16", "tf32", "f32", "-"),
    ("sparse", "16,8,32 16,8,64", "s8", "s32", "- satfinite"),
    ("sparse", "16,8,64 16,8,128", "s4", "s32", "- satfinite"),
    ("nvgpu", "16,8,16", "f16 bf16", "f32", "-"),
    ("nvgpu", "16,8,32", "e4m3 e5m2", "f32 f16", "-"),
    ("nvgpu", "16,8,64", "s4", "s32", "-"),
    ("wmma", WMMA, "f16", "f32 f16", "- transposed"),
    ("wmma", "16,16,8", "tf32", "f32", "- transposed"),
    ("wmma", "8,8,4", "f64", "f64", "- transposed"),
    ("wmma", "16,16,16", "s8 u8", "s32", "-"),
    ("subgroup", WMMA, "f16", "f32 f16", "-"),
    ("subgroup", "16,16,8", "tf32", "f32", "-"),
    ("subgroup", "8,8,4", "f64", "f64", "-"),
    ("subgroup", "16,16,16", "s8 u8", "s32", "-"),
    ("wgmma", "64,8,16", "f16", "f32 f16", "- overwrite negate-a negate-a,negate-b"),
    ("wgmma", "64,128,16", "f16 bf16", "f32", "-"),
    ("wgmma", "64,8,16", "bf16", "f32", "- overwrite,negate-b"),
    ("wgmma", "64,8,8", "tf32", "f32", "- overwrite,negate-b"),
    ("wgmma", "64,8,32", FP8, "f32 f16", "-"),
    ("wgmma", "64,24,32", "e5m2", "f32 f16", "overwrite,negate-a"),
    ("wgmma", "64,16,32", "s8 u8 u8,s8", "s32", "- satfinite"),
    ("wgmma", "64,8,256", "b1", "s32", "-"),
]


def expand(op, *columns):
    choices = [[choice.split(",") for choice in column.split()] for column in columns]
    for shape, ab, cd, modifiers in itertools.product(*choices):
        yield Form(op, *map(int, shape), ab[0], ab[-1], cd[0], cd[-1],
                   tuple(modifier for modifier in modifiers if modifier != "-"))


FORMS = [form for row in TABLE for form in expand(*row)]
