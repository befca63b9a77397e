"""Affine nests that are parallel but for at most one hazard, since two would hide each other."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from closures.builder import Value

from .accesses import read, read_row, write, write_row
from .affine import AffineBuilder, Expr, literal, symbol
from .buffers import Buffers

# Each with its weight.
HAZARDS = {
    None: 14,
    "read": 4,     # of another trip's element
    "write": 3,    # of another trip's element
    "collide": 1,  # trips share the element that they update
    "lanes": 2,    # a vector reaches into the next trip's elements
    "alias": 2,    # the second operand overlaps the target
    "fold": 2,     # the target's own elements overlap
    "scan": 1,     # a loop-carried value is stored
    "scratch": 1,  # trips share a temporary
}
# The elements of the target's last dimension that are left for shifted accesses.
MARGIN = 6


class Nest:
    """Updates a target from a second operand of its shape and a table."""

    def __init__(self, b: AffineBuilder, buffers: Buffers):
        self.b, self.rng, self.buffers = b, b.rng, buffers
        rng = self.rng
        self.hazard = rng.choices(list(HAZARDS), list(HAZARDS.values()))[0]
        # The CPU device runs a block's threads in order. Trips change places there only once
        # each of 256 threads takes more than one run of them.
        long, short, few = rng.randint(2100, 2600), rng.randint(260, 500), rng.randint(2, 4)
        self.trips = rng.choice([[long], [long], [long], [short], [short, few], [few, short],
                                 [rng.randint(20, 40), rng.randint(20, 40)]])
        self.lanes = rng.choice([2, 3, 4]) if self.hazard == "lanes" or b.chance(0.15) else 1
        self.pitch = self.lanes - (self.hazard == "lanes")
        if self.lanes == 1:
            self.pitch = rng.choice([1, 1, 1, 2, 3])
        self.linearized = len(self.trips) == 2 and b.chance(0.3)
        self.shape = [*(n + 1 for n in self.trips[:-1]), self.trips[-1] * self.pitch + MARGIN]
        self.row_length = self.shape[-1]
        if self.linearized:
            self.shape = [self.shape[0] * self.shape[1]]
        self.table_size = rng.choice([7, 64, 500])

    def pick_operands(self, harmless: bool) -> list[Value]:
        buffers, hazard = self.buffers, None if harmless else self.hazard
        home = buffers.find(self.shape)
        target = (buffers.folded if hazard == "fold" else buffers.window)(home, self.shape)
        if hazard != "alias":
            second = buffers.window(buffers.find(self.shape, [home]), self.shape)
        else:
            second = target if self.b.chance(0.3) else buffers.window(home, self.shape)
        table = buffers.window(buffers.find([self.table_size], [home]), [self.table_size])
        return [target, second, table]

    def emit(self, target: Value, second: Value, table: Value) -> None:
        b = self.b
        self.target, self.second, self.table = target, second, table
        self.element = target.type.element
        # Symbols must be defined outside all loops.
        self.ends = [symbol(b.number(n)) if b.chance(0.3) and not (b.plain and self.linearized)
                     else literal(n) for n in self.trips]
        self.one = symbol(b.number(1)) if b.obscures(0.4) else literal(1)
        if self.hazard == "scratch":
            self.scratch = b.allocate("memref.alloca", self.element, [1])
            b.affine_store(b.constant(1, self.element), self.scratch, [literal(0)])
        if self.hazard == "scan" or b.chance(0.12):
            self.combine = self.rng.choice(["addi", "addi", "xori", "maxui", "subi", "mix"])
            b.print(self.loop([], b.constant(self.rng.randrange(100), self.element)))
        elif b.obscures(0.15):
            b.affine_for([literal(0)], [literal(2)], 1, lambda _: self.loop([], None))
        else:
            self.loop([], None)

    def loop(self, outer: list[Expr], carried: Value | None) -> Any:
        b, depth = self.b, len(outer)
        if depth == len(self.trips):
            return self.body(outer, carried)
        lower, upper = [literal(self.rng.choice([0, 0, 0, 1]))], [self.ends[depth]]
        if outer and b.chance(0.3):
            diagonal = outer[0] if self.trips[0] < 50 else outer[0] % self.trips[1]
            if b.chance(0.5):
                lower.append(diagonal)
            else:
                upper.append(diagonal + 2)
        innermost = depth + 1 == len(self.trips)
        if innermost and self.pitch > 1 and b.chance(0.5):
            # The step, and not the subscript, keeps the trips apart.
            lower, upper = ([e * self.pitch for e in bound] for bound in (lower, upper))
            self.scale, step = 1, self.pitch
        else:
            self.scale, step = self.pitch, self.rng.choice([1] * 7 + [2, 3])
            step = 1 if self.hazard else step
        return b.affine_for(lower, upper, step,
                            lambda i, inner=None: self.loop([*outer, i], inner), carried)

    def place(self, at: Sequence[Expr]) -> list[Expr]:
        return [at[0] * self.row_length + at[1]] if self.linearized else list(at)

    def neighbour(self, home: Sequence[Expr]) -> list[Expr]:
        """Returns subscripts that other trips have as their own."""
        *outer, last = home
        end, way = self.row_length - self.lanes, self.rng.randrange(7)
        if outer and way < 3:
            return [outer[0] + self.one, last + self.rng.choice([0, 0, 1, -1])]
        others = [last + self.one * -self.pitch, last + self.one * self.pitch, last + -self.pitch,
                  last * -1 + end, last // 2, last % 37, literal(last.low + self.pitch)]
        other = others[way]
        return [*outer, other if 0 <= other.low and other.high <= end else other % (end + 1)]

    def lookup(self, indices: Sequence[Expr]) -> Value:
        e = functools.reduce(Expr.__add__, (i * self.rng.choice([1, 2, -1, 5]) for i in indices))
        e = e // self.rng.choice([2, 3]) if self.b.chance(0.3) else e
        return self.b.affine_load(self.table, [e % self.table_size])

    def guard(self, indices: Sequence[Expr], build: Callable[[], Any],
              harmless: Callable[[], Any]) -> None:
        """Puts what `build` emits where most trips run it, and `harmless` where the rest do."""
        b, i = self.b, self.rng.choice(indices)
        way = self.rng.choice(["plain"] * 4 + ["then", "else", "else", "scf", "loop", "nested"])
        if way == "plain":
            build()
        elif way == "then":
            b.affine_if(i + self.one * -1, False, build, harmless)
        elif way == "else":
            e, equality = self.rng.choice([(i + -i.low, True), (i % 97, True),
                                           (i * -1 + self.one, False), (i + -i.high, False)])
            b.affine_if(e, equality, harmless, build)
        elif way == "scf":
            b.when(b.is_odd(self.lookup(indices)), build)
        elif way == "loop":
            b.affine_for([literal(0)], [i % 2 + 1], 1, lambda _: build())
        else:
            b.affine_if(i + -i.low, True, harmless, lambda: self.guard(indices, build, harmless))

    def body(self, indices: list[Expr], carried: Value | None) -> Value | None:
        b, hazard = self.b, self.hazard
        last = indices[-1] * self.scale
        if b.chance(0.1):
            last = last * -1 + last.high
        if hazard == "collide":
            last = self.rng.choice([last // (2 * self.pitch), last % 5, last % 256, literal(0)])
        home = [*indices[:-1], last + self.rng.choice([1, 2])]
        if hazard == "collide" and len(home) == 2 and b.chance(0.5):
            home = [home[0] // 2, indices[-1] * self.scale + 1]

        x = self.lookup(indices)
        if b.chance(0.3):
            x = b.mix(x, b.cast(b.apply(indices[0]), self.element))
        if b.chance(0.15):
            x = b.affine_for([literal(0)], [indices[-1] % 3 + 1], 1,
                             lambda k, total: b.mix(total, self.lookup([*indices, k])), x)
        if hazard == "scratch":
            x = b.mix(b.affine_load(self.scratch, [literal(0)]), x)
            b.affine_store(x, self.scratch, [literal(0)])
        elif b.chance(0.1):
            x = self.through_local(x, indices)
        if carried:
            updated = b.mix(carried, x) if self.combine == "mix" else \
                b.binary(self.combine, carried, x)
            x = self.rng.choice([carried, updated]) if hazard == "scan" else x

        source = self.neighbour(home) if hazard == "read" else home
        destination = self.neighbour(home) if hazard == "write" else home
        other = self.neighbour(home) if b.chance(0.5) else home
        self.guard(indices, lambda: self.update(x, source, other, destination),
                   lambda: b.affine_store(x, self.target, self.place(home))
                   if b.chance(0.7) else None)
        return updated if carried else None

    def through_local(self, x: Value, indices: Sequence[Expr]) -> Value:
        b, name = self.b, self.rng.choice(["memref.alloca", "memref.alloc"])
        local = b.allocate(name, self.element, [2])
        b.affine_store(x, local, [literal(0)])
        b.affine_store(self.lookup(indices), local, [literal(1)])
        result = b.affine_load(local, [indices[-1] % 2])
        if name == "memref.alloc":
            b.line(f"memref.dealloc {local} : {local.type}")
        return result

    def update(self, x: Value, *subscripts: Sequence[Expr]) -> None:
        b = self.b
        source, other, destination = map(self.place, subscripts)
        x = b.mix(x, read(b, self.second, other))
        if self.lanes == 1:
            old = read(b, self.target, source)
            write(b, b.mix(old, x), self.target, destination)
        else:
            olds = read_row(b, self.target, source, self.lanes)
            write_row(b, [b.mix(old, x) for old in reversed(olds)], self.target, destination)
