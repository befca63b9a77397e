"""The ways in which a kernel can be told where a buffer is, and accesses through each."""

import operator
from dataclasses import dataclass
from typing import Any

from closures.builder import Value, names, width
from closures.kernels import KernelBuilder
from closures.memrefs import FORMATS, MemRefType, View

POINTER = "!llvm.ptr"
# Routes that pass a memref, and so work in any memory.
DIRECT = ["memref"] * 5 + ["extracted"]
# Routes that pass an address of the host's, and so need host_shared memory.
INDIRECT = ["i64", "index", "pointer", "halves", "struct", "vector", "stored", "slot", "table"]


def forward(b: KernelBuilder, text: str, type: Any, source: Value) -> Value:
    """Emits an op that changes an address's form. It is evaluated as the view that it names."""
    return b.view(text, type, lambda: source.now)


def address_of(b: KernelBuilder, m: Value, skip: int) -> Value:
    """Returns the address that is `skip` bytes past the descriptor's pointer."""
    base = forward(b, f"memref.extract_aligned_pointer_as_index {m} : {m.type} -> index",
                   "index", m)
    return forward(b, f"arith.addi {base}, {b.constant(skip)} : index", "index", base)


def as_integer(b: KernelBuilder, address: Value) -> Value:
    return forward(b, f"arith.index_cast {address} : index to i64", "i64", address)


def as_pointer(b: KernelBuilder, address: Value) -> Value:
    return forward(b, f"llvm.inttoptr {address} : i64 to {POINTER}", POINTER, address)


@dataclass
class Handle:
    """The elements of an arena from some offset on."""
    route: str
    element: str
    # In elements.
    offset: int
    reads: bool
    writes: bool

    @property
    def bytes(self) -> int:
        return width(self.element) // 8

    def elements(self, arena: Value) -> View:
        cells = arena.now.cells.cast("B").cast(FORMATS[self.element])
        return View(cells, (len(cells) - self.offset,), (1,), self.offset)

    def memref(self, b: KernelBuilder, arena: Value) -> Value:
        sizes = self.elements(arena).sizes
        if arena.type.element == "i8":
            return b.view_bytes(arena, b.number(self.offset * self.bytes), self.element, sizes)
        if not self.offset:
            return arena
        return b.subview(arena, [self.offset], sizes, [1])

    def pack(self, b: KernelBuilder, arena: Value) -> list[Value]:
        """Returns the kernel's arguments for it. The first is evaluated as the view."""
        if self.route in DIRECT:
            return [self.memref(b, arena)]
        if self.route == "table":
            m = self.memref(b, arena)
            return [self.box(b, m, MemRefType(str(m.type), (2,)))]
        address = address_of(b, arena, self.offset * self.bytes)
        address = forward(b, f"arith.addi {address}, {b.opaque(0)} : index", "index",
                          Value("", None, self.elements(arena)))
        if self.route == "index":
            return [address]
        integer = as_integer(b, address)
        if self.route == "i64":
            return [integer]
        if self.route == "pointer":
            return [as_pointer(b, integer)]
        if self.route == "halves":
            high = forward(b, f"arith.shrui {integer}, {b.constant(32, 'i64')} : i64", "i64",
                           integer)
            return [forward(b, f"arith.trunci {x} : i64 to i32", "i32", x) for x in (integer, high)]
        if self.route == "vector":
            type = "vector<2xi64>"
            return [forward(b, f"vector.broadcast {integer} : i64 to {type}", type, integer)]
        if self.route == "struct":
            type = "!llvm.struct<(i32, ptr)>"
            empty = b.known(f"llvm.mlir.zero : {type}", type, None)
            return [forward(b, f"llvm.insertvalue {as_pointer(b, integer)}, {empty}[1] : {type}",
                            type, integer)]
        box = self.box(b, integer, MemRefType("i64", (2,)))
        if self.route == "stored":
            return [box]
        return [as_pointer(b, as_integer(b, address_of(b, box, 8)))]

    @staticmethod
    def box(b: KernelBuilder, x: Value, type: MemRefType) -> Value:
        box = forward(b, f"gpu.alloc host_shared () : {type}", type, x)
        b.line(f"memref.store {x}, {box}[{b.constant(1)}] : {type}")
        return box

    def unpack(self, b: KernelBuilder, first: Value, *rest: Value) -> Value:
        """Returns a memref or a pointer, in the kernel."""
        x = first
        if self.route in ("memref", "pointer"):
            return x
        if self.route == "table":
            type = MemRefType(self.element, x.now.sizes,
                              ((1,), self.offset) if "strided" in x.type.element else None)
            return forward(b, f"memref.load {x}[{b.constant(1)}] : {x.type}", type, x)
        if self.route == "struct":
            return forward(b, f"llvm.extractvalue {x}[1] : {x.type}", POINTER, x)
        if self.route == "extracted":
            x = as_integer(b, address_of(b, x, (x.now.offset - x.now.base) * self.bytes))
        elif self.route == "index":
            x = as_integer(b, x)
        elif self.route == "halves":
            low, high = (forward(b, f"arith.extui {h} : i32 to i64", "i64", h) for h in (x, *rest))
            high = forward(b, f"arith.shli {high}, {b.constant(32, 'i64')} : i64", "i64", high)
            x = forward(b, f"arith.ori {low}, {high} : i64", "i64", low)
        elif self.route == "vector":
            x = forward(b, f"vector.extract {x}[1] : i64 from {x.type}", "i64", x)
        elif self.route == "stored":
            x = forward(b, f"memref.load {x}[{b.constant(1)}] : {x.type}", "i64", x)
        elif self.route == "slot":
            x = forward(b, f"llvm.load {x} : {POINTER} -> i64", "i64", x)
        return as_pointer(b, x)


def element_pointer(b: KernelBuilder, base: Value, index: Value, element: str) -> Value:
    return b.known(f"llvm.getelementptr {base}[{b.cast(index, 'i64')}]"
                   f" : ({POINTER}, i64) -> {POINTER}, {element}", POINTER, None)


def load(b: KernelBuilder, base: Value, index: Value, element: str) -> Value:
    if base.type != POINTER:
        return b.load(base, [index])
    return b.op(f"llvm.load {element_pointer(b, base, index, element)} : {POINTER} -> {element}",
                element, lambda: base.now[[index.now]])


def store(b: KernelBuilder, base: Value, index: Value, x: Value) -> None:
    if base.type != POINTER:
        return b.store(x, base, [index])
    b.effect(f"llvm.store {x}, {element_pointer(b, base, index, x.type)} : {x.type}, {POINTER}",
             lambda: operator.setitem(base.now, [index.now], x.now))


def add_atomically(b: KernelBuilder, base: Value, index: Value, x: Value) -> Value:
    if base.type != POINTER:
        return b.atomic("addi", x, base, [index])

    def run() -> int:
        old = base.now[[index.now]]
        base.now[[index.now]] = (old + x.now) % (1 << width(x.type))
        return old
    return b.op(f"llvm.atomicrmw add {element_pointer(b, base, index, x.type)}, {x} monotonic"
                f" : {POINTER}, {x.type}", x.type, run)


def load_row(b: KernelBuilder, m: Value, index: Value, lanes: int) -> Value:
    """Loads a vector from a memref, and returns the sum of its elements."""
    element = m.type.element
    type = f"vector<{lanes}x{element}>"
    v = b.known(f"vector.load {m}[{index}] : {m.type}, {type}", type, None)
    return b.op(f"vector.reduction <add>, {v} : {type} into {element}", element,
                lambda: sum(m.now[[index.now + n]] for n in range(lanes)) % (1 << width(element)))


def store_row(b: KernelBuilder, m: Value, index: Value, xs: list[Value]) -> None:
    def run() -> None:
        for lane, x in enumerate(xs):
            m.now[[index.now + lane]] = x.now
    type = f"vector<{len(xs)}x{m.type.element}>"
    v = b.known(f"vector.from_elements {names(xs)} : {type}", type, None)
    b.effect(f"vector.store {v}, {m}[{index}] : {m.type}, {type}", run)
