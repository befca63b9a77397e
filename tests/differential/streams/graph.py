"""Issues random GPU ops, each with just the dependencies that it needs and at times one more."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from closures.builder import Value, names
from closures.kernels import TOKEN, KernelBuilder
from closures.memrefs import MemRefType

from .order import Access, Buffer, Ops, Order, Stream, Token
from .work import SIZE, combine, memset

OPERAND = MemRefType("i32", (SIZE,), ((1,), None))
POINTER = "!llvm.ptr"
# Emits an op from its `async [...]` clause and its memrefs.
Emit = Callable[..., Any]


def clause(dependencies: Sequence[Value], gives_token: bool = True) -> str:
    parts = ["async"] * gives_token + [f"[{names(dependencies)}]"] * bool(dependencies)
    return " ".join(parts)


def whole(buffer: Buffer, writes: bool) -> Access:
    return Access(buffer, range(buffer.value.now.sizes[0]), writes)


class Graph:
    def __init__(self, b: KernelBuilder):
        self.b, self.rng, self.order = b, b.rng, Order()
        self.tokens: list[Token] = []
        self.buffers: list[Buffer] = []
        self.threads = self.rng.choice([SIZE, SIZE, SIZE // 2])
        self.kernel = b.kernel([Value("", OPERAND), Value("", OPERAND), Value("", "index")],
                               functools.partial(combine, b, self.threads))
        self.explicit = [self.create_stream() for _ in range(self.rng.choice([0, 1, 1, 2]))]

    def create_stream(self) -> Stream:
        self.b.define(f"llvm.func @mgpuStreamCreate() -> {POINTER}")
        self.b.define(f"llvm.func @mgpuStreamSynchronize({POINTER})")
        return Stream(handle=self.b.known(f"llvm.call @mgpuStreamCreate() : () -> {POINTER}",
                                          POINTER, None))

    def synchronize(self, stream: Stream) -> None:
        self.b.line(f"llvm.call @mgpuStreamSynchronize({stream.handle}) : ({POINTER}) -> ()")
        self.order.done |= stream.ops

    def cover(self, needed: Ops, reach: Callable[[Token], Ops]) -> list[Token]:
        """Returns tokens that reach all the ops. The host waits for any that have no token."""
        chosen = []
        while needed := needed - self.order.done:
            op = max(needed)
            if candidates := [token for token in self.tokens if op in reach(token)]:
                chosen.append(self.rng.choice(candidates))
                needed -= reach(chosen[-1])
            else:
                self.synchronize(next(stream for stream in self.explicit if op in stream.ops))
        return chosen

    def wait_for(self, needed: Ops) -> None:
        if not needed:
            return
        streams = [stream for stream in self.explicit if needed <= stream.ops]
        if streams and self.b.chance(0.8):
            self.synchronize(streams[0])
        elif self.b.chance(0.1):
            self.b.line("gpu.wait")
            self.order.done = self.order.everything()
        elif tokens := self.cover(needed, lambda token: token.stream.ops):
            self.b.line(f"gpu.wait [{names([token.value for token in tokens])}]")
            self.order.done = self.order.done.union(*(token.stream.ops for token in tokens))

    def fork(self) -> Token:
        token = Token(self.b.known("gpu.wait async", TOKEN, None), Stream(), frozenset())
        self.tokens.append(token)
        return token

    def pass_on(self, token: Token) -> Value:
        """Returns the token's value, at times by way of control flow or a call."""
        if self.b.chance(0.08):
            return self.b.choose(token.value, self.rng.choice(self.tokens).value)
        if self.b.chance(0.04):
            return self.b.outline([token.value], lambda same: same)
        return token.value

    def issue(self, accesses: Sequence[Access], emit: Callable[[list[Value]], Value]) -> None:
        """Has `emit` make an async op from its dependencies."""
        needed = self.order.conflicts(accesses)
        first = []
        if self.b.chance(0.5):
            first = [self.rng.choice(self.tokens) if self.tokens and self.b.chance(0.5)
                     else self.fork()]
            needed -= first[0].stream.ops
        tokens = first + self.cover(needed, lambda token: token.ops)
        stream = tokens[0].stream if tokens else Stream()
        values = list(map(self.pass_on, tokens))
        if len(values) > 1 and self.b.chance(0.25):
            values = [self.b.known(f"gpu.wait {clause(values)}", TOKEN, None)]
        stream.ops = self.order.record(accesses, stream.ops.union(*(t.ops for t in tokens)))
        self.tokens.append(Token(emit(values), stream, stream.ops))

    def issue_somehow(self, accesses: Sequence[Access], operands: Sequence[Value],
                      emit: Emit) -> None:
        """Issues the op with no token, or with one: in place, in a call or in a loop."""
        b = self.b

        def in_call(tokens: list[Value]) -> Value:
            n = len(tokens)
            return b.outline([*tokens, *operands], lambda *xs: emit(clause(xs[:n]), *xs[n:]))

        def in_loop(tokens: list[Value]) -> Value:
            first, *others = tokens or [self.fork().value]
            return b.fold(b.number(self.rng.randint(1, 3)), first,
                          lambda _, token: emit(clause([token, *others]), *operands))
        if b.chance(0.08):
            emit("", *operands)
            self.order.done = self.order.record(accesses, self.order.everything())
        else:
            self.issue(accesses, self.rng.choice(
                [in_call, in_loop, *[lambda tokens: emit(clause(tokens), *operands)] * 5]))

    def allocate(self) -> None:
        b, size = self.b, self.rng.choice([SIZE, SIZE, 2 * SIZE])
        memory = self.rng.choice(["device"] * 4 + ["plain"] * 3 + ["shared", "registered"])
        if memory != "device":
            name = "gpu.alloc host_shared " if memory == "shared" else "memref.alloc"
            buffer = Buffer(b.allocate(name, "i32", [size]), memory)
            b.fill_randomly(buffer.value)
            if memory == "registered":
                m, unranked = buffer.value, b.fresh("%v")
                b.line(f"{unranked} = memref.cast {m} : {m.type} to memref<*xi32>")
                b.line(f"gpu.host_register {unranked} : memref<*xi32>")
            return self.buffers.append(buffer)

        with b.region():
            buffer = Buffer(b.allocate("gpu.alloc", "i32", [size]), memory)
        m, everything = buffer.value, [whole(buffer, True)]

        def emit(tokens: list[Value]) -> Value:
            token = b.value(TOKEN)
            b.line(f"{m}, {token} = gpu.alloc {clause(tokens)} () : {m.type}")
            return token
        self.issue(everything, emit)
        self.issue_somehow(everything, [m], lambda order, m: memset(b, m, order))
        self.buffers.append(buffer)

    def free(self) -> None:
        buffer = self.buffers.pop(self.rng.randrange(len(self.buffers)))
        m, everything = buffer.value, [whole(buffer, True)]
        if buffer.memory == "device":
            self.issue(everything, lambda tokens: self.b.issue(
                "gpu.dealloc", clause(tokens), f"{m} : {m.type}", lambda: None))
        elif buffer.memory == "plain":
            self.wait_for(self.order.conflicts(everything))
            self.b.line(f"memref.dealloc {m} : {m.type}")
        self.allocate()

    def pick(self, writes: bool, apart_from: Access | None = None) -> Access:
        while True:
            buffer = self.rng.choice(self.buffers)
            room = buffer.value.now.sizes[0] - SIZE
            start = self.rng.choice([0, 0, room, room, room // 2])
            access = Access(buffer, range(start, start + SIZE), writes)
            if not (apart_from and apart_from.buffer is buffer
                    and access.overlaps(apart_from.span)):
                return access

    def view(self, access: Access) -> Value:
        m = access.buffer.value
        return m if m.now.sizes == (SIZE,) else self.b.subview(m, [access.span.start], [SIZE], [1])

    def set(self) -> None:
        target = self.pick(True)
        self.issue_somehow([target], [self.view(target)], lambda order, m: memset(self.b, m, order))

    def copy(self) -> None:
        target = self.pick(True)
        accesses = [target, self.pick(False, target)]
        self.issue_somehow(accesses, list(map(self.view, accesses)),
                           lambda order, target, source: self.b.memcpy(target, source, order))

    def launch(self) -> None:
        b, threads, target = self.b, self.threads, self.pick(True)
        accesses = [target, self.pick(False, target)]
        # Lavapipe cuts a loop short at 65,535 trips.
        trips = b.constant(self.rng.randint(30_000, 55_000) if b.chance(0.5) else 1)
        operands = [*(b.recast(self.view(access), OPERAND) for access in accesses), trips]
        if self.explicit and b.chance(0.4):
            self.launch_explicitly(accesses, operands)
        elif b.chance(0.08):
            self.issue_somehow(accesses, operands, lambda order, *xs: b.launch(
                lambda: combine(b, threads, *xs), SIZE // threads, threads, order))
        else:
            self.issue_somehow(accesses, operands, lambda order, *xs: b.launch_func(
                self.kernel, xs, SIZE // threads, threads, order))

    def launch_explicitly(self, accesses: Sequence[Access], operands: Sequence[Value]) -> None:
        stream = self.rng.choice(self.explicit)
        tokens = self.cover(self.order.conflicts(accesses) - stream.ops, lambda token: token.ops)
        stream.ops = self.order.record(accesses, stream.ops.union(*(t.ops for t in tokens)))
        order = clause(list(map(self.pass_on, tokens)), bool(tokens) or self.b.chance(0.5))
        token = self.b.launch_func(self.kernel, operands, SIZE // self.threads, self.threads,
                                   f"{order} <{stream.handle} : {POINTER}>")
        if token:
            self.tokens.append(Token(token, Stream(stream.ops), stream.ops))

    def look(self, buffer: Buffer | None = None) -> None:
        """Prints a checksum on the host, which may then change what it has seen."""
        b = self.b
        access = whole(buffer, False) if buffer else self.pick(b.chance(0.3))
        m = buffer.value if buffer else self.view(access)
        if access.buffer.memory == "device":
            copy = Buffer(b.allocate("memref.alloc", "i32", m.now.sizes), "plain")
            self.issue_somehow([Access(access.buffer, access.span, False), whole(copy, True)],
                               [copy.value, m], lambda order, x, y: b.memcpy(x, y, order))
            return self.look(copy)
        self.wait_for(self.order.conflicts([access]))
        b.print_checksum(m)
        if access.writes:
            b.fill_randomly(m)
