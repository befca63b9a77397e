"""The instructions that move data between lanes, in whole waves and with some lanes inactive."""

import numpy as np

from cases import Case, Register

NONE = -1


def in_groups(lanes, size, pattern):
    """The source of each lane, where `pattern` gives those within each group of `size`."""
    return np.array([NONE if one == NONE else first + one
                     for first in range(0, lanes, size) for one in pattern])


def list_dpp_controls(lanes):
    """Each control's name in `amdgpu`, its number, and the source of each lane."""
    row, wave = list(range(16)), list(range(64))
    yield "quad_perm([2 : i32, 0 : i32, 3 : i32, 3 : i32])", 0xf2, in_groups(lanes, 4, [2, 0, 3, 3])
    yield "row_shl(3 : i32)", 0x103, in_groups(lanes, 16, row[3:] + [NONE] * 3)
    yield "row_shr(5 : i32)", 0x115, in_groups(lanes, 16, [NONE] * 5 + row[:-5])
    yield "row_ror(7 : i32)", 0x127, in_groups(lanes, 16, row[-7:] + row[:-7])
    yield "row_mirror", 0x140, in_groups(lanes, 16, row[::-1])
    yield "row_half_mirror", 0x141, in_groups(lanes, 8, row[7::-1])
    yield None, 0x159, in_groups(lanes, 16, [9] * 16)
    if lanes == 32:
        yield None, 0x168, in_groups(lanes, 16, row[8:] + row[:8])
        return
    yield "wave_shl", 0x130, np.array(wave[1:] + [NONE])
    yield "wave_rol", 0x134, np.array(wave[1:] + [0])
    yield "wave_shr", 0x138, np.array([NONE] + wave[:-1])
    yield "wave_ror", 0x13c, np.array([63] + wave[:-1])
    yield "row_bcast_15", 0x142, np.repeat([NONE, 15, 31, 47], 16)
    yield "row_bcast_31", 0x143, np.repeat([NONE, 31], 32)


def list_wave_cases(rng, target, lanes, active):
    is_on = np.ones(lanes, bool) if active is None else active
    lane = np.arange(lanes)
    old, new = rng.integers(1, 2000, (2, lanes))

    def case(text, operands, result, element="i32"):
        return Case(target, text, [Register.of(one, element) for one in operands],
                    Register.of(result, element), active)

    def fetch(values, source, fallback):
        return np.where((source != NONE) & is_on[source], values[source], fallback)

    for n, (name, control, source) in enumerate(list_dpp_controls(lanes)):
        rows, banks, zeroes = (15, 15, n % 2) if active is None else (0b1110, 0b1011, 1 - n % 2)
        is_written = rows >> lane // 16 & banks >> lane % 16 // 4 & 1
        result = np.where(is_written, fetch(new, source, 0 if zeroes else old), old)
        flag, element = str(bool(zeroes)).lower(), ["i32", "f32", "f64", "f16"][n % 4]
        if name:
            yield case(f"%r = amdgpu.dpp %a %b {name} {{row_mask = {rows} : i32, bank_mask = "
                       f"{banks} : i32, bound_ctrl = {flag}}} : !r", [old, new], result, element)
        else:
            yield case(f"%r = rocdl.update.dpp %a, %b with {control}, {rows}, {banks}, {flag} : !r",
                       [old, new], result)

    half = list(range(32))
    for offset, source in [
            (0x801b, in_groups(lanes, 4, [3, 2, 1, 0])),
            (0x401f, in_groups(lanes, 32, half[16:] + half[:16])),
            (0xc020, in_groups(lanes, 32, half[1:] + [0])),
            (0xc420, in_groups(lanes, 32, [31] + half[:-1])),
            (0xe000, in_groups(lanes, 32, [int(f"{one:05b}"[::-1], 2) for one in half]))]:
        yield case(f"%k = llvm.mlir.constant({offset} : i32) : i32\n"
                   "%r = rocdl.ds_swizzle %a, %k : (i32, i32) -> i32", [new], fetch(new, source, 0))
    yield case("%r = amdgpu.swizzle_bitmode %a 28 1 4 : !r", [new],
               fetch(new, in_groups(lanes, 8, [5] * 4 + [1] * 4), 0), "f64")

    source = rng.integers(0, lanes, lanes)
    yield case("%r = rocdl.ds_bpermute %a, %b : (i32, i32) -> i32",
               [4 * source + 256 * (lane % 3), new], fetch(new, source, 0))
    first, last = lane[is_on][[0, -1]]
    yield case("%r = rocdl.readfirstlane %a : !r", [new], 0 * lane + new[first], "f64")
    yield case("%r = rocdl.readlane %a, %b : (i32, i32) -> i32", [new, 0 * lane + last],
               0 * lane + new[last])
    votes = np.packbits(is_on & (new % 2 == 1), bitorder="little")
    yield Case(target, "%odd = arith.trunci %a : i32 to i1\n%r = rocdl.ballot %odd : !r",
               [Register.of(new, "i32")], Register(f"i{lanes}", np.tile(votes, (lanes, 1))), active)
    bits = rng.integers(0, 2, 32)
    for name, start in ("lo", 0), ("hi", 32):
        yield case(f"%r = rocdl.mbcnt.{name} %a, %b : (i32, i32) -> i32",
                   [0 * lane + (bits << np.arange(32)).sum(), new],
                   new + [bits[:max(one - start, 0)].sum() for one in lane])

    if lanes == 32:
        columns = rng.integers(0, 16, 16)
        selectors = [0 * lane + (one << 4 * np.arange(8)).sum() for one in columns.reshape(2, 8)]
        for flag, fallback in ("false", old), ("true", 0):
            yield case(f"%r = rocdl.permlanex16 %a, %b, %c, %d, false, {flag} : i32, i32",
                       [old, new, *selectors], fetch(new, np.r_[columns + 16, columns], fallback))


def list_swaps(rng):
    old, new = rng.permutation(128).reshape(2, 64)
    for length in 16, 32:
        first, second = (one.reshape(-1, 2, length).copy() for one in [old, new])
        first[:, 1], second[:, 0] = second[:, 0].copy(), first[:, 1].copy()
        yield Case("gfx950", f"%pair = rocdl.permlane{length}.swap %a, %b, false, false "
                   ": (i32, i32) -> !llvm.struct<(i32, i32)>\n"
                   "%x = llvm.extractvalue %pair[0] : !llvm.struct<(i32, i32)>\n"
                   "%y = llvm.extractvalue %pair[1] : !llvm.struct<(i32, i32)>\n"
                   "%r = vector.from_elements %x, %y : !r",
                   [Register.of(old, "i32"), Register.of(new, "i32")],
                   Register.of(np.c_[first.ravel(), second.ravel()], "i32"))
        yield Case("gfx950", f"%r = amdgpu.permlane_swap %a {length} : !r",
                   [Register.of(new, "f32")],
                   Register.of(new.reshape(-1, 2, length)[:, ::-1].ravel(), "f32"))


def list_transposed_loads(rng):
    """The lanes of a group name the pieces of a matrix in row-major order, and get its columns."""
    for target, name, element, rows, group in [
            ("gfx950", "ds.read.tr16.b64", "f16", 4, 16),
            ("gfx950", "ds.read.tr8.b64", "i8", 8, 16),
            ("gfx1201", "global.load.tr.b128", "f16", 8, 8),
            ("gfx1201", "global.load.tr.b64", "i8", 8, 8)]:
        lanes, space = (64, 3) if target == "gfx950" else (32, 1)
        matrices = rng.integers(-128, 128, (lanes // group, rows, group))
        pieces = Register.of(matrices.reshape(lanes, rows), element)
        columns = Register.of(matrices.transpose(0, 2, 1).reshape(lanes, rows), element)
        buffer = f"memref<{lanes}x{rows}x{element}, {space}>"
        symbol = "@" + name.replace(".", "_")
        place = np.arange(lanes) * 5 % lanes
        for n, is_raw in enumerate([True, False][:1 + (space == 3)]):
            store = (f"%all = memref.get_global {symbol}{n} : {buffer}\n"
                     "%i = arith.index_cast %b : i32 to index\n%j = arith.constant 0 : index\n"
                     f"vector.store %a, %all[%i, %j] : {buffer}, !a\n")
            load = (f"%base = memref.extract_aligned_pointer_as_index %all : {buffer} -> index\n"
                    "%bits = arith.index_cast %base : index to i64\n"
                    f"%first = llvm.inttoptr %bits : i64 to !llvm.ptr<{space}>\n"
                    f"%own = llvm.getelementptr %first[%b] : (!llvm.ptr<{space}>, i32) "
                    f"-> !llvm.ptr<{space}>, !a\n"
                    f"%r = rocdl.{name} %own : !llvm.ptr<{space}> -> !r" if is_raw else
                    f"%r = amdgpu.transpose_load %all[%i, %j] : {buffer} -> !r")
            yield Case(target, store + load, [pieces, Register.of(place, "i32")],
                       columns.to_words() if is_raw and element == "i8" else columns,
                       globals=f'memref.global "private" {symbol}{n} : {buffer} = uninitialized')


def list_cases(rng):
    for target, lanes in ("gfx942", 64), ("gfx1100", 32):
        for active in None, (rng.random(lanes) < 0.7) & (np.arange(lanes) > 1):
            yield from list_wave_cases(rng, target, lanes, active)
    yield from list_swaps(rng)
    yield from list_transposed_loads(rng)
