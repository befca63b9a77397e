"""MFMA and WMMA. Each layout says in which lane, and where in it, an element of a matrix is."""

from itertools import compress, product

import numpy as np

from cases import Case, Register, width_of

PERMUTATIONS = ["none", "bcast_first_32", "bcast_second_32", "rotate_16_right", "bcast_first_16",
                "bcast_second_16", "bcast_third_16", "bcast_fourth_16"]
# For each of those, the quarter of the wave that each quarter reads B from.
QUARTERS = ["0123", "0101", "2323", "1230", "0000", "1111", "2222", "3333"]
EIGHT_BITS = {"gfx942": {"fp8": "f8E4M3FNUZ", "bf8": "f8E5M2FNUZ"},
              "gfx950": {"fp8": "f8E4M3FN", "bf8": "f8E5M2"},
              "gfx1201": {"fp8": "f8E4M3FN", "bf8": "f8E5M2"}}
FORMATS = ["f8E4M3FN", "f8E5M2", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN"]
PAIRS = list(product(["fp8", "bf8"], repeat=2))

# The target, the end of the name, the inputs' type, and each shape's M, K and blocks.
DENSE = [
    ("gfx942", "f32", "f32", [(32, 1, 2), (16, 1, 4), (4, 1, 16), (32, 2, 1), (16, 4, 1)]),
    ("gfx942", "f16", "f16", [(32, 4, 2), (16, 4, 4), (4, 4, 16), (32, 8, 1), (16, 16, 1)]),
    ("gfx90a", "i8", "i8", [(32, 4, 2), (16, 4, 4), (4, 4, 16), (32, 8, 1), (16, 16, 1)]),
    ("gfx90a", "bf16", "bf16", [(32, 2, 2), (16, 2, 4), (4, 2, 16), (32, 4, 1), (16, 8, 1)]),
    ("gfx90a", "bf16.1k", "bf16", [(32, 4, 2), (16, 4, 4), (4, 4, 16), (32, 8, 1), (16, 16, 1)]),
    ("gfx942", "f64", "f64", [(16, 4, 1), (4, 4, 4)]),
    ("gfx942", ".i8", "i8", [(32, 16, 1), (16, 32, 1)]),
    ("gfx942", ".xf32", "f32", [(32, 4, 1), (16, 8, 1)]),
    ("gfx950", ".i8", "i8", [(32, 32, 1), (16, 64, 1)]),
    ("gfx950", ".f16", "f16", [(32, 16, 1), (16, 32, 1)]),
    ("gfx950", ".bf16", "bf16", [(32, 16, 1), (16, 32, 1)]),
]


def place_input(m, k, blocks, run=None):
    """For A, and for B transposed. A lane has runs of `run` consecutive k."""
    block, i, depth = np.indices((blocks, m, k))
    groups = 64 // (m * blocks)
    run = run or k // groups
    return (i + m * (block + blocks * (depth // run % groups)),
            depth // (run * groups) * run + depth % run)


def place_output(m, blocks, is_double=False):
    block, i, j = np.indices((blocks, m, m))
    if is_double:
        return (16 * i + 4 * block + j, 0 * i) if m == 4 else (16 * (i % 4) + j, i // 4)
    if m == 4:
        return 4 * block + j, i
    if m == 16:
        return 16 * (i // 4) + j, 4 * block + i % 4
    return 32 * (i // 4 % 2) + j, 16 * block + 4 * (i // 8) + i % 4


def scatter(matrix, place):
    lane, item = place
    registers = np.zeros((lane.max() + 1, item.max() + 1))
    registers[lane, item] = matrix
    return registers


def draw(rng, element, shape):
    """Numbers whose products have exact sums."""
    if element[0] == "i":
        return rng.integers(-1 << width_of(element) - 1, 1 << width_of(element) - 1, shape)
    return rng.choice([-6, -3, -2, -1.5, -0.5, 0, 0.5, 1, 1.5, 3, 4], shape)


def multiply(a, b, c):
    return np.einsum("bik,bjk->bij", a, b) + c


def call(name, arguments):
    """An op on operands, which are letters, and on constants."""
    names = [f"%{one}" if isinstance(one, str) else f"%k{n}" for n, one in enumerate(arguments)]
    types = [f"!{one}" if isinstance(one, str) else "i32" for one in arguments]
    return "".join(f"%k{n} = llvm.mlir.constant({one} : i32) : i32\n"
                   for n, one in enumerate(arguments) if not isinstance(one, str)
                   ) + f"%r = rocdl.{name} {', '.join(names)} : ({', '.join(types)}) -> !r"


def as_intrinsic(register, element, keeps_bf16=False, has_i64=False):
    size = register.bytes.shape[1]
    if element == "bf16" and not keeps_bf16:
        return register.to(f"vector<{size // 2}xi16>")
    if width_of(element) > 8:
        return register
    return register.to("i64") if has_i64 and size == 8 else register.to_words()


def dense(rng, target, suffix, types, m, k, blocks, cbsz=0, abid=0, blgp=0):
    total = {"i8": "i32", "f64": "f64"}.get(types[0], "f32")
    inputs, outputs = place_input(m, k, blocks), place_output(m, blocks, total == "f64")
    a, b = (draw(rng, one, (blocks, m, k)) for one in types)
    c = rng.integers(-99, 99, (blocks, m, m))
    unused_bits = 1 + 2**-12 * (suffix == ".xf32")
    operands = [Register.of(scatter(a * unused_bits, inputs), types[0]),
                Register.of(scatter(b * unused_bits, inputs), types[1]),
                Register.of(scatter(c, outputs), total)]
    flags = [f"blocks = {blocks} : i32, cbsz = {cbsz} : i32, abid = {abid} : i32"]
    flags += ["reducePrecision"] * (suffix == ".xf32")
    if total == "f64":
        a, b, c = (-one if blgp >> n & 1 else one for n, one in enumerate([a, b, c]))
        flags += [f"negate{one}" for n, one in enumerate("ABC") if blgp >> n & 1]
    else:
        a = a[(np.arange(blocks) >> cbsz << cbsz) + abid]
        b = scatter(b, inputs).reshape(4, 16, -1)[list(map(int, QUARTERS[blgp]))]
        b = b.reshape(64, -1)[inputs]
    result = Register.of(scatter(multiply(a, b, c), outputs), total)
    yield Case(target, f"%r = amdgpu.mfma {m}x{m}x{k} %a * %b + %c {{{', '.join(flags)}}} "
               f"blgp = {PERMUTATIONS[blgp * (total != 'f64')]} : !a, !b, !c", operands, result)
    raw = [as_intrinsic(one, types[0], suffix == ".bf16", True) for one in operands[:2]]
    yield Case(target, call(f"mfma.{total}.{m}x{m}x{k}{suffix}", [*"abc", cbsz, abid, blgp]),
               [*raw, operands[2]], result)


def scaled(rng, m, formats, is_scaled=True):
    k, outputs = 2048 // m, place_output(m, 1)
    c = rng.integers(-99, 99, (1, m, m))
    factors, operands, scales, selectors = [], [], [], rng.integers(0, 4, 2)
    for element, selector in zip((FORMATS[one] for one in formats), selectors):
        values, exponents = draw(rng, element, (1, m, k)), rng.integers(-2, 3, (1, m, k // 32))
        place = place_input(m, k, 1, 16 if width_of(element) == 8 else 32)
        operands.append(Register.of(scatter(values, place), element))
        words = rng.integers(0, 256, (64, 4))
        words[:, selector] = 127 + exponents[0].T.ravel()
        scales.append(Register.of(words, "i8").to("vector<4xf8E8M0FNU>"))
        factors.append(values * 2.0**(exponents * is_scaled).repeat(32, 2))
    operands.append(Register.of(scatter(c, outputs), "f32"))
    result = Register.of(scatter(multiply(*factors, c), outputs), "f32")
    if not is_scaled:
        yield Case("gfx950", f"%r = amdgpu.mfma {m}x{m}x{k} %a * %b + %c blgp = none : !a, !b, !c",
                   operands, result)
        return
    yield Case("gfx950", f"%r = amdgpu.scaled_mfma {m}x{m}x{k} (%d[{selectors[0]}] * %a) * "
               f"(%e[{selectors[1]}] * %b) + %c : !d, !a, !e, !b, !c", operands + scales, result)
    yield Case("gfx950", call(f"mfma.scale.f32.{m}x{m}x{k}.f8f6f4",
                              [*"abc", *formats, selectors[0], "d", selectors[1], "e"]),
               [operands[0].to_words(), operands[1].to_words(), operands[2],
                *(one.to_words() for one in scales)], result)


def sparse(rng, target, suffix, types, m):
    """A keeps two elements of each four, and an index says which."""
    width, total = width_of(types[0]), "i32" if types[0] == "i8" else "f32"
    k = (16384 if target == "gfx950" else 8192) // (m * width)
    kept = np.sort(rng.random((1, m, k // 4, 4)).argsort()[..., :2])
    stored, a = draw(rng, types[0], kept.shape), np.zeros((1, m, k // 4, 4))
    np.put_along_axis(a, kept, stored, 3)
    b, c = draw(rng, types[1], (1, m, k)), rng.integers(-99, 99, (1, m, m))
    halves, outputs = place_input(m, k // 2, 1), place_output(m, 1)
    own = scatter(kept.reshape(1, m, -1), halves)
    abid = int(rng.integers(16 // own.shape[1]))
    indices = rng.integers(0, 4, (64, 16))
    indices[:, abid * own.shape[1]:][:, :own.shape[1]] = own
    operands = [Register.of(scatter(stored.reshape(1, m, -1), halves), types[0]),
                Register.of(scatter(b, place_input(m, k, 1, 128 // width)), types[1]),
                Register.of(scatter(c, outputs), total), Register.of(indices, "i2")]
    result = Register.of(scatter(multiply(a.reshape(1, m, k), b, c), outputs), total)
    raw = [as_intrinsic(one, types[0], target == "gfx950") for one in operands[:2]]
    yield Case(target, call(f"smfmac.{total}.{m}x{m}x{k}.{suffix}", [*"abcd", 0, abid]),
               [*raw, operands[2], operands[3].to("i32")], result)
    if suffix in ("f16", "i8"):
        yield Case(target, f"%r = amdgpu.sparse_mfma {m}x{m}x{k} %a * %b + %c sparse(%d : !d) "
                   f"{{abid = {abid} : i32}} : !a, !b, !c",
                   [*operands[:3], operands[3].to(f"vector<{width // 4}xi{128 // width}>")], result)


def place_wmma(target, k, width):
    """The layouts of the inputs, less RDNA 3's copy in the upper lanes, and of the output."""
    (_, i, depth), (_, row, j) = np.indices((1, 16, k)), np.indices((1, 16, 16))
    if target == "gfx1100":
        return (i, depth), (16 * (row % 2) + j, row // 2)
    run = 4 if width == 16 else k // 2
    return ((16 * (depth // run % 2) + i, depth // (2 * run) * run + depth % run),
            (16 * (row // 8) + j, row % 8))


def wmma(rng, target, suffix, types, total, k=16, half=0, unsigned=(False, False), clamps=False):
    width = width_of(types[0])
    inputs, outputs = place_wmma(target, k, width)
    a, b = (draw(rng, one, (1, 16, k)) if width_of(total) == 32 else rng.integers(-3, 4, (1, 16, k))
            for one in types)
    a, b = (one % 2**width if flag else one for one, flag in zip([a, b], unsigned))
    c = rng.integers(-99, 99, (1, 16, 16))
    if total == "i32":
        c = (c + 2**32) % 2**32 - 2**31  # Next to either limit.
    d = multiply(a, b, c)
    c, d = scatter(c, outputs), scatter(d.clip(-2**31, 2**31 - 1) if clamps else d, outputs)
    if target == "gfx1100" and width_of(total) == 16:
        c, d = (np.insert(one, np.arange(8) + 1 - half, 77, 1) for one in [c, d])
    copies = 2 if target == "gfx1100" else 1
    operands = [Register.of(np.tile(scatter(one, inputs), (copies, 1)), type)
                for one, type in zip([a, b], types)] + [Register.of(c, total)]
    result = Register.of(d, total)
    flags = compress(["subwordOffset = 1 : i32", "clamp", "unsignedA", "unsignedB"],
                     [half, clamps, *unsigned])
    yield Case(target, f"%r = amdgpu.wmma 16x16x{k} %a * %b + %c {{{', '.join(flags)}}} "
               ": !a, !b, !c", operands, result)
    flags = compress(["opsel", "clamp", "signA", "signB"],
                     [half, clamps, *(total == "i32" and not one for one in unsigned)])
    yield Case(target, f"%r = rocdl.wmma.{total}.16x16x{k}.{suffix} %a, %b, %c "
               f"{{{', '.join(one + ' = true' for one in flags)}}} : (!a, !b, !c) -> !r",
               [*map(as_intrinsic, operands, [*types, total])], as_intrinsic(result, total))


def list_cases(rng):
    for target, suffix, element, shapes in DENSE:
        for shape in shapes:
            yield from dense(rng, target, suffix, [element] * 2, *shape)
    for blgp, (m, blocks, cbsz, abid) in enumerate([
            (32, 2, 1, 1), (32, 2, 1, 0), (16, 4, 1, 1), (16, 4, 2, 2), (4, 16, 4, 11),
            (4, 16, 3, 5), (4, 16, 2, 3), (32, 2, 0, 0)]):
        yield from dense(rng, "gfx942", "f16", ["f16"] * 2, m, 4, blocks, cbsz, abid, blgp)
    for negations in 1, 2, 4:
        yield from dense(rng, "gfx942", "f64", ["f64"] * 2, 16, 4, 1, blgp=negations)

    for target, m in product(["gfx942", "gfx950"], [16, 32]):
        for pair in PAIRS:
            types = [EIGHT_BITS[target][one] for one in pair]
            yield from dense(rng, target, "." + ".".join(pair), types, m, 512 // m, 1)
            yield from sparse(rng, target, ".".join(pair), types, m)
        for element in "f16", "bf16", "i8":
            yield from sparse(rng, target, element, [element] * 2, m)

    for m, formats in [(16, (0, 4)), (32, (1, 2)), (16, (3, 1)), (32, (4, 0))]:
        yield from scaled(rng, m, formats)
    yield from scaled(rng, 16, (0, 0), is_scaled=False)

    for target in "gfx1100", "gfx1201":
        for element in "f16", "bf16":
            yield from wmma(rng, target, element, [element] * 2, "f32")
            for half in range(1 + (target == "gfx1100")):
                yield from wmma(rng, target, element, [element] * 2, element, half=half)
        for width, k in [(8, 16), (4, 16), (4, 32)][:2 + (target == "gfx1201")]:
            for flag in False, True:
                yield from wmma(rng, target, f"iu{width}", [f"i{width}"] * 2, "i32", k,
                                unsigned=(flag, not flag), clamps=flag)
    for pair in PAIRS:
        yield from wmma(rng, "gfx1201", "_".join(pair),
                        [EIGHT_BITS["gfx1201"][one] for one in pair], "f32")
