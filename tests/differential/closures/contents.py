"""Fills buffers and prints their checksums, through host functions that all buffers share."""

from .builder import Value, width
from .memrefs import MemRefBuilder, MemRefType


class ContentsBuilder(MemRefBuilder):
    def as_dynamic(self, m: Value) -> Value:
        return self.recast(m, MemRefType(m.type.element, (None,), ((1,), None)))

    def fill_randomly(self, m: Value) -> None:
        """Fills a contiguous vector on the host."""
        flat, element = self.as_dynamic(m), m.type.element
        narrow = f"arith.trunci %high : i64 to {element}" if element != "i64" else \
            "arith.xori %high, %next : i64"
        self.define(f"""func.func private @fill_{element}(%m: {flat.type}, %seed: i64) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %factor = arith.constant 6364136223846793005 : i64
  %half = arith.constant 32 : i64
  %size = memref.dim %m, %c0 : {flat.type}
  %last = scf.for %i = %c0 to %size step %c1 iter_args(%state = %seed) -> (i64) {{
    %next = arith.muli %state, %factor : i64
    %high = arith.shrui %next, %half : i64
    %x = {narrow}
    memref.store %x, %m[%i] : {flat.type}
    scf.yield %next : i64
  }}
  return
}}""")
        seed = self.constant(self.rng.getrandbits(31) | 1, "i64")

        def run() -> None:
            state, cells, mask = seed.now, m.now.cells, (1 << width(element)) - 1
            for position in m.now.positions():
                state = state * 6364136223846793005 % (1 << 64)
                cells[position] = state >> 32 ^ state if element == "i64" else state >> 32 & mask
        self.effect(f"func.call @fill_{element}({flat}, {seed}) : ({flat.type}, i64) -> ()", run)

    def print_checksum(self, m: Value) -> None:
        """Prints a hash of a contiguous vector on the host."""
        flat, element = self.as_dynamic(m), m.type.element
        wide = f"arith.extui %x : {element} to i64" if element != "i64" else \
            "arith.bitcast %x : i64 to i64"
        self.define(f"""func.func private @checksum_{element}(%m: {flat.type}) -> i64 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %factor = arith.constant 1000003 : i64
  %size = memref.dim %m, %c0 : {flat.type}
  %sum = scf.for %i = %c0 to %size step %c1 iter_args(%hash = %factor) -> (i64) {{
    %x = memref.load %m[%i] : {flat.type}
    %wide = {wide}
    %scaled = arith.muli %hash, %factor : i64
    %next = arith.addi %scaled, %wide : i64
    scf.yield %next : i64
  }}
  return %sum : i64
}}""")

        def run() -> int:
            total, cells = 1000003, m.now.cells
            for position in m.now.positions():
                total = (total * 1000003 + cells[position]) % (1 << 64)
            return total
        self.print(self.op(f"func.call @checksum_{element}({flat}) : ({flat.type}) -> i64",
                           "i64", run))
