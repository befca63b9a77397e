"""A kernel's body: loads and stores through several handles, at the same few places.

All handles agree on which bytes of an arena are whose, so threads do not race however the handles
overlap. At a barrier, each thread takes over the bytes of its neighbour.
"""

from collections.abc import Sequence

from closures.builder import Value
from closures.kernels import KernelBuilder

from .handles import POINTER, Handle, add_atomically, load, load_row, store, store_row

# The bytes of an arena before those of the first thread, and the bytes of each thread.
PADDING = 32
CHUNK = 64


class Body:
    def __init__(self, b: KernelBuilder, handles: Sequence[Handle], bases: Sequence[Value],
                 threads: int, trips: Value):
        self.b, self.rng, self.threads, self.trips = b, b.rng, threads, trips
        self.readable = [pair for pair in zip(handles, bases) if pair[0].reads]
        self.writable = [pair for pair in zip(handles, bases) if pair[0].writes]
        self.hot = self.rng.sample(range(0, CHUNK // 2, 4), 2)
        self.owner = b.global_id(threads)

    def emit(self) -> Value:
        """Returns a hash of all that the thread loaded."""
        b = self.b
        state = b.cast(self.owner, "i64")
        for turn in range(1, self.rng.randint(3, 6)):
            state = self.statement(state, 0)
            if self.threads > 1 and b.chance(0.2):
                # What was loaded before the barrier is loaded again after the neighbour's store.
                own, source, byte = self.owner, self.rng.choice(self.readable), self.hot[0]
                state = self.read(state, source, byte)
                b.barrier()
                neighbour = b.binary("remui", b.binary("addi", b.thread_id(), turn), self.threads)
                self.owner = b.binary("addi", b.binary("muli", b.block_id(), self.threads),
                                      neighbour)
                self.write(state, self.rng.choice(self.writable), byte)
                b.barrier()
                self.owner = own
                state = self.read(state, source, byte)
        return state

    def index(self, handle: Handle, byte: int) -> Value:
        start = self.b.binary("muli", self.owner, CHUNK // handle.bytes)
        return self.b.binary("addi", start, (PADDING + byte) // handle.bytes - handle.offset)

    def read(self, state: Value, source: tuple[Handle, Value], byte: int) -> Value:
        b, (handle, base) = self.b, source
        index, way = self.index(handle, byte), self.rng.randrange(10)
        if way == 0:
            xs = [b.outline([base, index], lambda p, i: load(b, p, i, handle.element))]
        elif way == 1 and base.type != POINTER:
            xs = [load_row(b, base, index, self.rng.choice([2, 4]))]
        else:
            # LLVM merges neighbouring loads as far as it takes their base to be aligned.
            xs = [load(b, base, b.binary("addi", index, n) if n else index, handle.element)
                  for n in range(4 if way == 2 else 1)]
        for x in xs:
            state = b.mix(state, b.cast(x, "i64"))
        return state

    def write(self, state: Value, target: tuple[Handle, Value], byte: int) -> None:
        b, (handle, base) = self.b, target
        index, way = self.index(handle, byte), self.rng.randrange(10)
        x = b.cast(state, handle.element) if b.chance(0.7) else \
            b.constant(self.rng.randrange(100), handle.element)
        if way == 0:
            b.outline([base, index, x], lambda p, i, x: store(b, p, i, x))
        elif way == 1 and base.type != POINTER:
            store_row(b, base, index,
                      [b.binary("addi", x, n) for n in range(self.rng.choice([2, 4]))])
        elif way == 2:
            add_atomically(b, base, index, x)
        else:
            for n in range(4 if way == 3 else 1):
                store(b, base, b.binary("addi", index, n) if n else index, x)

    def statement(self, state: Value, depth: int) -> Value:
        b, rng = self.b, self.rng
        source, target = rng.choice(self.readable), rng.choice(self.writable)
        byte = rng.choice(self.hot)
        way = rng.choice(["reload", "reload", "forward", "overwrite", "guarded", "pick"]
                         + ["loop"] * (2 if depth == 0 else 0))
        if way == "loop":
            trips = self.trips if b.chance(0.6) else b.constant(rng.randint(2, 9))
            return b.fold(trips, state, lambda _, carried: self.statement(carried, depth + 1))
        if way == "pick":
            target = self.pick(state, target)
        if way in ("forward", "overwrite"):
            first = rng.choice(self.writable)
            self.write(state, first, byte)
            if way == "overwrite":
                # The first store is dead unless the load sees it.
                state = self.read(state, source, byte)
                self.write(state, first, byte)
                return state
            self.write(b.binary("addi", state, 1), target, byte)
            return self.read(state, first if first[0].reads else source, byte)
        state = self.read(state, source, byte)
        if way == "guarded":
            b.when(b.is_odd(state), lambda: self.write(state, target, byte))
        else:
            self.write(state, target, byte)
        return self.read(state, source, byte)

    def pick(self, state: Value, target: tuple[Handle, Value]) -> tuple[Handle, Value]:
        """Returns `target` or a handle like it, as the data decide."""
        handle, x = target
        y = self.rng.choice([base for other, base in self.writable if base.type == x.type
                             and (other.element, other.offset) == (handle.element, handle.offset)])
        odd = self.b.is_odd(state)
        return handle, self.b.op(f"arith.select {odd}, {x}, {y} : {x.type}", x.type,
                                 lambda: (x if odd.now else y).now)
