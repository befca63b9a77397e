"""Turns instructions, each with every lane's operands and result, into test programs."""

from dataclasses import dataclass

import numpy as np

# The exponent's bits, the mantissa's, the bias, and the codes that are not finite.
SMALL_FLOATS = {
    "f8E4M3FN": (4, 3, 7, [0x7f, 0xff]),
    "f8E5M2": (5, 2, 15, [*range(0x7c, 0x80), *range(0xfc, 0x100)]),
    "f8E4M3FNUZ": (4, 3, 8, [0x80]),
    "f8E5M2FNUZ": (5, 2, 16, [0x80]),
    "f6E2M3FN": (2, 3, 1, []),
    "f6E3M2FN": (3, 2, 3, []),
    "f4E2M1FN": (2, 1, 1, []),
}


def width_of(element):
    return 16 if element == "bf16" else int(element[1:].split("E")[0])


def list_values(element):
    """The value of each code of a small float, or NaN."""
    exponent_bits, mantissa_bits, bias, special = SMALL_FLOATS[element]
    exponent, mantissa = divmod(np.arange(2**(exponent_bits + mantissa_bits)), 2**mantissa_bits)
    values = (mantissa / 2**mantissa_bits + (exponent > 0)) * 2.0**(np.maximum(exponent, 1) - bias)
    values = np.concatenate([values, -values])
    values[special] = np.nan
    return values


def encode(values, element):
    """The codes of `values`, which must be in range. Ties go to the even code."""
    if element == "bf16":
        return values.astype(np.float32).view(np.uint32) >> 16
    if element[0] == "i":
        return values.astype(np.int64)
    if element not in SMALL_FLOATS:
        size = width_of(element) // 8
        return values.astype(f"f{size}").view(f"u{size}")
    table = list_values(element)
    sign = len(table) // 2
    distances = np.abs(np.abs(values)[..., None] - np.nan_to_num(table[:sign], nan=np.inf))
    is_nearest = distances == distances.min(-1, keepdims=True)
    codes = np.argmax(is_nearest * (2 - np.arange(sign) % 2), -1)
    return codes + sign * (np.signbit(values) & ((codes > 0) | ("UZ" not in element)))


def pack(codes, width):
    """Each lane's bytes, from its codes of `width` bits, the first lowest."""
    bits = codes.astype(np.uint64)[..., None] >> np.arange(width, dtype=np.uint64) & np.uint64(1)
    return np.packbits(bits.astype(np.uint8).reshape(len(codes), -1), 1, bitorder="little")


@dataclass
class Register:
    type: str
    bytes: np.ndarray  # A row for each lane.

    @staticmethod
    def of(values, element):
        """`values` has a number or a row of them for each lane."""
        values = np.ascontiguousarray(values)
        is_vector = values.ndim == 2 and values.shape[1] > 1
        return Register(f"vector<{values.shape[1]}x{element}>" if is_vector else element,
                        pack(encode(values, element), width_of(element)))

    def to(self, type):
        return Register(type, self.bytes)

    def to_words(self):
        count = self.bytes.shape[1] // 4
        return self.to(f"vector<{count}xi32>" if count > 1 else "i32")


@dataclass
class Case:
    target: str
    text: str  # Makes %r of the operands %a, %b, ..., whose types are !a, !b, ... and !r.
    operands: list[Register]
    result: Register
    active: np.ndarray | None = None  # The lanes that run it, if not all.
    globals: str = ""


def as_vector(type):
    return type if type.startswith("vector") else f"vector<1x{type}>"


def write_function(name, case):
    """A function from the bytes of the operands to those of the result."""
    registers = dict(zip("abcdefg", case.operands))
    raw = {key: f"vector<{one.bytes.shape[1]}xi8>"
           for key, one in {**registers, "r": case.result}.items()}
    parameters = ", ".join(f"%{key}_bytes: {raw[key]}" for key in registers)
    lines = [case.globals, f"func.func @{name}({parameters}) -> {raw['r']} {{"]
    text = case.text.replace("!r", case.result.type)
    for key, one in registers.items():
        text = text.replace(f"!{key}", one.type)
        vector = as_vector(one.type)
        if vector == one.type:
            lines.append(f"%{key} = vector.bitcast %{key}_bytes : {raw[key]} to {vector}")
        else:
            lines += [f"%{key}_all = vector.bitcast %{key}_bytes : {raw[key]} to {vector}",
                      f"%{key} = vector.extract %{key}_all[0] : {one.type} from {vector}"]
    vector = as_vector(case.result.type)
    return [*lines, text, f"%r_all = vector.broadcast %r : {case.result.type} to {vector}",
            f"%r_bytes = vector.bitcast %r_all : {vector} to {raw['r']}",
            f"return %r_bytes : {raw['r']}", "}"], list(raw.values())


def write_program(path, cases):
    """One wave runs the cases in turn. Argument N gets the result of case N, from 1 on."""
    lanes = len(cases[0].result.bytes)
    columns, functions, body, parameters = [], [], [], ["%in: !In"]
    options = [f"--target {cases[0].target} --grid 1 --block {lanes} --input @%s.npy"]

    def load(array):
        start = sum(one.shape[1] for one in columns)
        columns.append(array)
        body.extend([
            f"%at{start} = arith.constant {start} : index",
            f"%v{start} = vector.load %in[%lane, %at{start}] : !In, vector<{array.shape[1]}xi8>"])
        return f"%v{start}"

    for n, case in enumerate(cases, 1):
        function, (*inputs, output) = write_function(f"case{n}", case)
        functions += function
        active = np.ones(lanes, bool) if case.active is None else case.active
        np.save(f"{path}.{n}.npy", (case.result.bytes * active[:, None]).view(np.int8))
        shape = f"{lanes}x{case.result.bytes.shape[1]}xi8"
        parameters.append(f"%out{n}: memref<{shape}>")
        options.append(f"--input {shape}=0 --expect arg{n}:@%s.{n}.npy")
        arguments = ", ".join(load(one.bytes) for one in case.operands)
        run = [f"%r{n} = func.call @case{n}({arguments}) : ({', '.join(inputs)}) -> {output}",
               f"vector.store %r{n}, %out{n}[%lane, %zero] : memref<{shape}>, {output}"]
        if case.active is not None:
            flag = load(active[:, None].astype(np.uint8))
            run = [f"%byte{n} = vector.extract {flag}[0] : i8 from vector<1xi8>",
                   f"%is{n} = arith.trunci %byte{n} : i8 to i1", f"scf.if %is{n} {{", *run, "}"]
        body += run

    data = np.hstack(columns).view(np.int8)
    np.save(f"{path}.npy", data)
    path.write_text("\n".join([
        *(f"// ARGS: {one}" for one in options),
        f"!In = memref<{lanes}x{data.shape[1]}xi8>", "gpu.module @kernels {", *functions,
        f"gpu.func @cases({', '.join(parameters)}) kernel {{",
        "%lane = gpu.thread_id x", "%zero = arith.constant 0 : index", *body,
        "gpu.return", "}", "}", ""]))
