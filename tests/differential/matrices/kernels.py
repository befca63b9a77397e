"""Writes a kernel in which each block runs one instruction, from the bytes of A, B and C to D's."""

from operands import TYPES

ELEMENTS = {"tf32": "f32", "e4m3": "f8E4M3FN", "e5m2": "f8E5M2", "s32": "i32", "s8": "i8",
            "s4": "i4"}
ACCUMULATOR_REGISTERS = {"f16": "vector<2xf16>", "f32": "f32", "f64": "f64", "s32": "i32"}
FACTOR_REGISTERS = {"f16": "vector<2xf16>", "f64": "f64"}
WORKGROUP = "#gpu.address_space<workgroup>"


class Kernel:
    """The operands are named "a" to "d". A subclass's `write_body` emits the instruction."""

    threads = 32
    inputs = "abc"

    def __init__(self, form):
        self.form = form
        self.lines = []
        self.types = dict(zip("abcd", [form.a, form.b, form.c, form.d]))
        self.shapes = {"a": (form.m, form.k), "b": (form.k, form.n), "c": (form.m, form.n),
                       "d": (form.m, form.n)}

    def emit(self, op):
        self.lines.append(f"%{len(self.lines)} = {op}")
        return f"%{len(self.lines) - 1}"

    def has(self, modifier):
        return modifier in self.form.modifiers

    def size(self, name):
        """Returns the bytes of an operand for each block."""
        rows, columns = self.shapes[name]
        return rows * columns * TYPES[self.types[name]].width // 8

    def layout(self, name):
        is_row = name in "cd" or (name == "a") != self.has("transposed")
        return f"#nvvm.mma_layout<{'row' if is_row else 'col'}>"

    def offset(self, expression):
        return self.emit(f"affine.apply affine_map<(block, thread) -> ({expression})>"
                         "(%block, %thread)")

    def view(self, name, offset, type_text):
        start = self.offset(f"block * {self.size(name)} + {offset}")
        return self.emit(f"memref.view %{name}[{start}][] : memref<?xi8> to {type_text}")

    def registers(self, name):
        """Returns the type, the bytes and the number of a thread's registers."""
        type_name = self.types[name]
        register = (FACTOR_REGISTERS if name in "ab" else ACCUMULATOR_REGISTERS).get(type_name)
        size = 8 if type_name == "f64" else 4
        return register or "i32", size, self.size(name) // self.threads // size

    def struct(self, name):
        register, _, count = self.registers(name)
        return f"!llvm.struct<({', '.join([register] * count)})>"

    def extract(self, name, struct):
        return [self.emit(f"llvm.extractvalue {struct}[{i}] : {self.struct(name)}")
                for i in range(self.registers(name)[2])]

    def slots(self, name):
        """Returns the address and type of each of a thread's registers in memory."""
        register, size, count = self.registers(name)
        memref = f"memref<{count}x{register}>"
        view = self.view(name, f"thread * {count * size}", memref)
        return [f"{view}[{self.offset(i)}] : {memref}" for i in range(count)]

    def load(self, name):
        return [self.emit(f"memref.load {slot}") for slot in self.slots(name)]

    def store(self, struct):
        for value, slot in zip(self.extract("d", struct), self.slots("d")):
            self.lines.append(f"memref.store {value}, {slot}")

    def attributions(self):
        return ""

    def write(self):
        self.write_body()
        arguments = ", ".join(f"%{name}: memref<?xi8>" for name in "d" + self.inputs)
        return "\n".join([
            "gpu.module @kernels {", f"gpu.func @multiply({arguments}) {self.attributions()} "
            "kernel {", "%block = gpu.block_id x", "%thread = gpu.thread_id x", *self.lines,
            "gpu.return", "}", "}", ""])


class Mma(Kernel):
    def multiply(self, op, attribute, more_operands=""):
        form = self.form
        attributes = [attribute, f"shape = #nvvm.shape<m = {form.m}, n = {form.n}, k = {form.k}>",
                      f"multiplicandAPtxType = #nvvm.mma_type<{form.a}>",
                      f"multiplicandBPtxType = #nvvm.mma_type<{form.b}>"]
        if form.a == "b1":
            attributes.append(f"b1Op = #nvvm.mma_b1op<{form.modifiers[0]}_popc>")
        elif form.d == "s32":
            overflow = "satfinite" if self.has("satfinite") else "wrapped"
            attributes.append(f"intOverflowBehavior = #nvvm.mma_int_overflow<{overflow}>")
        operands = " ".join(f"{name.upper()}[{', '.join(self.load(name))}]" for name in "abc")
        types = ", ".join(self.registers(name)[0] for name in "abc")
        self.store(self.emit(f"{op} {operands} {more_operands} {{{', '.join(attributes)}}} "
                             f": ({types}) -> {self.struct('d')}"))

    def write_body(self):
        self.multiply("nvvm.mma.sync",
                      f"layoutA = {self.layout('a')}, layoutB = {self.layout('b')}")


class Sparse(Mma):
    """A is half as wide, and "e" has a word of metadata for each thread."""

    inputs = "abce"

    def __init__(self, form):
        super().__init__(form)
        self.types["e"] = "s32"
        self.shapes.update(a=(form.m, form.k // 2), e=(self.threads, 1))

    def write_body(self):
        [metadata], selector = self.load("e"), self.emit("arith.constant 0 : i32")
        self.multiply("nvvm.mma.sp.sync", "orderedMetadata",
                      f"sparseMetadata[{metadata}] selector[{selector}]")


class Nvgpu(Kernel):
    def vectors(self, name):
        """Returns a thread's operand as words in memory, as a flat vector, and as a fragment."""
        size, type_name = self.size(name) // self.threads, self.types[name]
        width, element = TYPES[type_name].width, ELEMENTS.get(type_name, type_name)
        words, count = f"vector<{size // 4}xi32>", size * 8 // width
        packed = 32 // width if name in "ab" else 2
        slot = f"{self.view(name, f'thread * {size}', f'memref<{words}>')}[] : memref<{words}>"
        return (slot, words, f"vector<{count}x{element}>",
                f"vector<{count // packed}x{packed}x{element}>")

    def write_body(self):
        values, types = [], []
        for name in "abc":
            slot, words, flat, fragment = self.vectors(name)
            value = self.emit(f"memref.load {slot}")
            value = self.emit(f"vector.bitcast {value} : {words} to {flat}")
            values.append(self.emit(f"vector.shape_cast {value} : {flat} to {fragment}"))
            types.append(fragment)
        slot, words, flat, fragment = self.vectors("d")
        value = self.emit(f"nvgpu.mma.sync({', '.join(values)}) {{mmaShape = [{self.form.m}, "
                          f"{self.form.n}, {self.form.k}]}} : ({', '.join(types)}) -> {fragment}")
        value = self.emit(f"vector.shape_cast {value} : {fragment} to {flat}")
        value = self.emit(f"vector.bitcast {value} : {flat} to {words}")
        self.lines.append(f"memref.store {value}, {slot}")


class Wmma(Kernel):
    def registers(self, name):
        register, size, count = super().registers(name)
        # A fragment of f16 has room for the largest shape, and repeats the elements of the others.
        return register, size, 8 if name in "ab" and self.form.a == "f16" else count

    def address(self, name):
        """Returns the pointer and stride of an operand, and the attributes of its transfer."""
        base = self.emit(f"memref.extract_aligned_pointer_as_index %{name} : memref<?xi8> -> index")
        start = self.emit(f"arith.addi {base}, {self.offset(f'block * {self.size(name)}')} : index")
        start = self.emit(f"arith.index_cast {start} : index to i64")
        stride = self.shapes[name]["row" in self.layout(name)]
        return (self.emit(f"llvm.inttoptr {start} : i64 to !llvm.ptr") + ", "
                + self.emit(f"arith.constant {stride} : i32"),
                f"{self.shape()}, layout = {self.layout(name)}, "
                f"eltype = #nvvm.mma_type<{self.types[name]}>")

    def shape(self):
        return f"m = {self.form.m} : i32, n = {self.form.n} : i32, k = {self.form.k} : i32"

    def write_body(self):
        values, types = [], []
        for name in "abc":
            register, _, count = self.registers(name)
            is_scalar = (register, count) == ("f64", 1)
            address, attributes = self.address(name)
            value = self.emit(f"nvvm.wmma.load {address} {{{attributes}, "
                              f"frag = #nvvm.mma_frag<{name}>}} : (!llvm.ptr) -> "
                              + (register if is_scalar else self.struct(name)))
            values += [value] if is_scalar else self.extract(name, value)
            types += [register] * count
        result = self.emit(
            f"nvvm.wmma.mma {', '.join(values)} {{{self.shape()}, layoutA = {self.layout('a')}, "
            f"layoutB = {self.layout('b')}, eltypeA = #nvvm.mma_type<{self.form.a}>, eltypeB = "
            f"#nvvm.mma_type<{self.form.d}>}} : ({', '.join(types)}) -> {self.struct('d')}")
        values = self.extract("d", result)
        address, attributes = self.address("d")
        types = ", ".join([self.registers("d")[0]] * len(values))
        self.lines.append(f"nvvm.wmma.store {address}, {', '.join(values)} {{{attributes}}} "
                          f": !llvm.ptr, {types}")


class Subgroup(Kernel):
    def tile(self, name):
        """Returns an operand's first element with its stride, its memref's type, and its own."""
        rows, columns = self.shapes[name]
        element = ELEMENTS.get(self.types[name], self.types[name]).replace("u8", "i8")
        signed = {"s8": "si8", "u8": "ui8"}.get(self.types[name], element)
        memref = f"memref<{rows * columns}x{element}>"
        stride = f"{rows} : index, transpose" if name == "b" else f"{columns} : index"
        return (f"{self.view(name, 0, memref)}[{self.offset(0)}] {{leadDimension = {stride}}}",
                memref, f'!gpu.mma_matrix<{rows}x{columns}x{signed}, "{min(name, "c").upper()}Op">')

    def write_body(self):
        tiles = [self.tile(name) for name in "abc"]
        values = [self.emit(f"gpu.subgroup_mma_load_matrix {start} : {memref} -> {matrix}")
                  for start, memref, matrix in tiles]
        start, memref, matrix = self.tile("d")
        result = self.emit(f"gpu.subgroup_mma_compute {', '.join(values)} {{b_transpose}} "
                           f": {tiles[0][2]}, {tiles[1][2]} -> {matrix}")
        self.lines.append(f"gpu.subgroup_mma_store_matrix {result}, {start} : {matrix}, {memref}")


class Wgmma(Kernel):
    threads = 128

    def shared(self, name):
        return f"memref<{self.size(name) // 16}xvector<4xi32>, {WORKGROUP}>"

    def attributions(self):
        return f"workgroup(%shared_a: {self.shared('a')}, %shared_b: {self.shared('b')})"

    def describe(self, name):
        """Copies a factor to workgroup memory, and returns its descriptor."""
        count = self.size(name) // 16
        memref = f"memref<{count}xvector<4xi32>>"
        view = self.view(name, 0, memref)
        self.lines += [
            f"scf.for %i = %thread to {self.offset(count)} step {self.offset(self.threads)} {{",
            f"%row = memref.load {view}[%i] : {memref}",
            f"memref.store %row, %shared_{name}[%i] : {self.shared(name)}", "}"]
        address = self.emit(f"memref.extract_aligned_pointer_as_index %shared_{name} "
                            f": {self.shared(name)} -> index")
        # In units of 16 bytes, core matrices are 8 apart along k, and 16 along m or n.
        descriptor = self.emit("affine.apply affine_map<(address) -> (address floordiv 16 mod "
                               f"16384 + {8 << 16 | 16 << 32})>({address})")
        return self.emit(f"arith.index_cast {descriptor} : index to i64")

    def write_body(self):
        form, struct = self.form, self.struct("d")
        descriptors = ", ".join(map(self.describe, "ab"))
        sums = self.emit(f"llvm.mlir.poison : {struct}")
        for i, value in enumerate(self.load("c")):
            sums = self.emit(f"llvm.insertvalue {value}, {sums}[{i}] : {struct}")
        self.lines += ["nvvm.fence.proxy {kind = #nvvm.proxy_kind<async>}", "gpu.barrier",
                       "nvvm.wgmma.fence.aligned"]
        a, b = ("neg" if self.has(f"negate-{name}") else "one" for name in "ab")
        d = "zero" if self.has("overwrite") else "one"
        sums = self.emit(
            f"nvvm.wgmma.mma_async {descriptors}, {sums}, "
            f"#nvvm.shape<m = {form.m}, n = {form.n}, k = {form.k}>, "
            f"D [<{form.d}>, <{d}>{', <satfinite>' * self.has('satfinite')}], "
            f"A [<{form.a}>, <{a}>, <row>], B [<{form.b}>, <{b}>, <col>] : {struct} -> {struct}")
        self.lines += ["nvvm.wgmma.commit.group.sync.aligned",
                       "nvvm.wgmma.wait.group.sync.aligned 0"]
        self.store(sums)


KERNELS = {kernel.__name__.lower(): kernel
           for kernel in [Mma, Sparse, Nvgpu, Wmma, Subgroup, Wgmma]}
