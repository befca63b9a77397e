"""The state of a program of stack buffers: how it makes, picks and observes them.

A cell is a buffer of two integers. A handle is a cell or its address; the evaluator holds both as
the same Python list. A table is a buffer of handles.
"""

from contextlib import contextmanager
from dataclasses import dataclass, replace

from staging.builder import Builder

CELL = "memref<2xi32>"
ADDRESS = "i64"
SLOTS = 3
MAX_DEPTH = 3


@dataclass(frozen=True)
class Context:
    """What the place of insertion allows."""

    depth: int = 0
    # The region may have several blocks.
    branches: bool = True
    # The first of the open blocks whose handles may be used.
    first_visible: int = 0
    # The first of the open blocks in the innermost allocation scope.
    first_in_scope: int = 0
    # A buffer and an index, where a thread sums up what it sees instead of printing it.
    trace: tuple = None


def table_type(handle_type):
    return f"memref<{SLOTS}x{handle_type}>"


class Program(Builder):
    def __init__(self, random, rules, loops):
        super().__init__(random)
        self.rules, self.loops = rules, loops
        self.budget = random.randint(3, 12)
        self.context = Context()
        self.views = self.chance(0.4)
        self.handle_types = [CELL] + [ADDRESS] * self.chance(0.2)
        # The element type of each table.
        self.tables = {}

    @contextmanager
    def within(self, **changes):
        outer = self.context
        self.context = replace(outer, **changes)
        yield
        self.context = outer

    def body(self):
        """Fills an allocation scope with loops, and then looks at all that they left."""
        with self.within(first_in_scope=len(self.blocks) - 1):
            self.cell()
            for rule in self.rules:
                if hasattr(rule, "prepare"):
                    rule.prepare(self)
            for _ in range(self.random.randint(1, 2)):
                self.random.choice(self.loops)(self)
            self.cell()
            for table in self.own_tables():
                for slot in range(SLOTS):
                    self.load(table, self.constant(slot), self.tables[table])
            for handle in self.blocks[-1].values[:]:
                if handle.type in self.handle_types:
                    self.observe(self.read(handle))

    def statements(self, branches=False):
        """Fills a nested block, which mostly makes a cell and then looks at an older one."""
        with self.within(depth=self.context.depth + 1, branches=branches):
            older = self.handle(self.random.choice(self.handle_types))
            if self.chance(0.85):
                self.cell()
            for _ in range(self.random.randint(1, 3)):
                if self.budget > 0 and self.context.depth < MAX_DEPTH:
                    self.budget -= 1
                    self.random.choice(self.loops if self.chance(0.15) else self.rules)(self)
            if self.chance(0.5):
                self.observe(self.read(older))

    def usable(self, type):
        return [value for block in self.blocks[self.context.first_visible:]
                for value in block.values if value.type == type]

    def own_tables(self):
        """Returns the tables that die no later than the cells made here."""
        return [value for block in self.blocks[self.context.first_in_scope:]
                for value in block.values if value in self.tables]

    def counters(self):
        return [block.arguments[0] for block in self.blocks
                if block.arguments and block.arguments[0].type == "index"]

    def number(self, number):
        return self.opaque(number) if self.chance(0.5) else self.constant(number)

    def index_below(self, size):
        if self.counters() and self.chance(0.8):
            return self.arith("remui", self.random.choice(self.counters()), size)
        return self.number(self.random.randrange(size))

    def condition(self):
        return self.compare(self.random.choice(["eq", "ne"]), self.index_below(2), 0)

    def handle(self, type=CELL):
        """Returns a handle, often the newest."""
        handles = self.usable(type)
        if type == ADDRESS and (not handles or self.chance(0.6)):
            return self.address(self.handle())
        if not handles:
            return self.cell()
        return handles[-1] if self.chance(0.6) else self.random.choice(handles)

    def address(self, cell):
        index = self.op(f"memref.extract_aligned_pointer_as_index {cell} : {CELL} -> index",
                        "index", lambda f: f[cell])
        return self.op(f"arith.index_cast {index} : index to {ADDRESS}", ADDRESS,
                       lambda f: f[index])

    def alloca(self, type, size, operands=""):
        return self.op(f"memref.alloca({operands}) : {type}", type, lambda f: [None] * size)

    def view(self, text, source, type):
        return self.op(f"memref.{text} {type}", type, lambda f: f[source])

    def allocate_cell(self):
        kind = self.random.randrange(6) if self.views else None
        if kind == 0:
            whole = self.alloca("memref<1x2xi32>", 2)
            return self.view(f"collapse_shape {whole} [[0, 1]] : {whole.type} into", whole, CELL)
        if kind == 1:
            whole = self.alloca("memref<4xi32>", 2)
            part = self.view(f"subview {whole}[0] [2] [1] : {whole.type} to", whole,
                             "memref<2xi32, strided<[1]>>")
            return self.view(f"cast {part} : {part.type} to", part, CELL)
        if kind == 2:
            whole = self.alloca("memref<3xi32>", 2)
            return self.view(f"reinterpret_cast {whole} to offset: [0], sizes: [2], strides: [1]"
                             f" : {whole.type} to", whole, CELL)
        if kind == 3 and not self.context.trace:
            whole = self.alloca("memref<?xi32>", 2, self.opaque(2))
            return self.view(f"cast {whole} : {whole.type} to", whole, CELL)
        return self.alloca(CELL, 2)

    def cell(self):
        """Makes a cell. Its writes alternate with reads of an older one, which must not change."""
        older = self.handle() if self.usable(CELL) else None
        cell = self.allocate_cell()
        for position in range(2):
            self.store(self.integer(older), cell, self.constant(position))
        return cell

    def integer(self, cell=None):
        """Returns a number that differs from trip to trip and from thread to thread."""
        value = self.constant(self.random.randint(1, 999), "i32")
        for counter in self.counters():
            value = self.arith("addi", self.arith("muli", value, 7),
                               self.index_cast(counter, "i32"))
        return self.arith("addi", value, self.read(cell)) if cell and self.chance(0.6) else value

    def load(self, buffer, index, type):
        return self.op(f"memref.load {buffer}[{index}] : {buffer.type}", type,
                       lambda f: f[buffer][f[index]])

    def store(self, value, buffer, index):
        self.effect(f"memref.store {value}, {buffer}[{index}] : {buffer.type}",
                    lambda f: f[buffer].__setitem__(f[index], f[value]))

    def read(self, handle):
        if handle.type == CELL:
            return self.load(handle, self.index_below(2), "i32")
        pointer = self.op(f"llvm.inttoptr {handle} : {ADDRESS} to !llvm.ptr", "!llvm.ptr",
                          lambda f: f[handle])
        return self.op(f"llvm.load {pointer} : !llvm.ptr -> i32", "i32", lambda f: f[pointer][0])

    def observe(self, value):
        if not self.context.trace:
            return self.print(value)
        so_far = self.load(*self.context.trace, "i32")
        self.store(self.arith("addi", self.arith("muli", so_far, 31), value), *self.context.trace)
