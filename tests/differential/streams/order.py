"""Happens-before among GPU ops, by the rules of docs/running.md and no more than those.

A set of ops is the set of their numbers. Where the rules leave room, less is taken to be ordered.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from closures.builder import Value

Ops = frozenset[int]


@dataclass(eq=False)
class Stream:
    # The ops that are over once it is drained.
    ops: Ops = frozenset()
    # The result of mgpuStreamCreate, for an explicit stream.
    handle: Value | None = None


@dataclass(eq=False)
class Token:
    value: Value
    stream: Stream
    # The ops that an op on another stream follows if it depends on this.
    ops: Ops


@dataclass(eq=False)
class Buffer:
    value: Value
    memory: str
    # The op, the range of elements and whether it wrote them.
    accesses: list[tuple[int, range, bool]] = field(default_factory=list)


@dataclass(frozen=True)
class Access:
    buffer: Buffer
    span: range
    writes: bool

    def overlaps(self, span: range) -> bool:
        return self.span.start < span.stop and span.start < self.span.stop


class Order:
    def __init__(self) -> None:
        self.count = 0
        # The ops that the host has waited for.
        self.done: Ops = frozenset()

    def conflicts(self, accesses: Sequence[Access]) -> Ops:
        """Returns the ops that may still be running, and that these accesses must follow."""
        return frozenset(op for access in accesses for op, span, wrote in access.buffer.accesses
                         if (wrote or access.writes) and access.overlaps(span)) - self.done

    def record(self, accesses: Sequence[Access], after: Ops) -> Ops:
        """Adds an op that follows `after`, and returns what has happened once it is over."""
        assert self.conflicts(accesses) <= after, "the generator made a race"
        self.count += 1
        for access in accesses:
            access.buffer.accesses.append((self.count, access.span, access.writes))
        return after | {self.count}

    def everything(self) -> Ops:
        return frozenset(range(1, self.count + 1))
