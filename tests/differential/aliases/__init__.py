"""Kernels whose arguments reach the same memory, where a wrong `noalias` changes the result."""

import itertools
import random

from case import Case
from closures.builder import Value, width
from closures.kernels import KernelBuilder

from .body import CHUNK, PADDING, Body
from .handles import DIRECT, INDIRECT, Handle


def draw_handles(b: KernelBuilder, element: str, shared: bool) -> list[Handle]:
    """Returns handles of which the first is a memref, one is read and another is written."""
    rng, handles = b.rng, []
    indirect = rng.choice([0, 0.6, 1, 1]) if shared else 0
    aligned = b.chance(0.7)
    for number in range(rng.choice([2, 2, 2, 3, 3, 4])):
        route = rng.choice(INDIRECT if b.chance(indirect) else DIRECT) if number else "memref"
        reads, writes = rng.choice([(True, False), (False, True), (True, True)])
        typed = element != "i8" and route in [*DIRECT, "table"]
        own = element if typed else rng.choice(["i8", "i16", "i32", "i32", "i32", "i64"])
        offset = rng.choice([0, 0, 128 // width(own)] if aligned else [0, 1, 2, 3])
        handles.append(Handle(route, own, offset, reads, writes))
    reader, writer = handles[:2] if b.chance(0.75) else handles[1::-1]
    reader.reads = writer.writes = True
    reader.writes = b.chance(0.25)
    return handles


def generate(rng: random.Random) -> Case:
    b = KernelBuilder(rng)
    blocks, threads = rng.choice([(1, 1), (1, 1), (1, 4), (1, 32), (3, 7), (2, 33)])
    memory = rng.choice(["shared"] * 6 + ["host", "device"])
    # An arena of bytes is viewed as any type.
    element = rng.choice(["i8", "i8", "i16", "i32", "i32", "i32", "i64"])
    size = (PADDING + blocks * threads * CHUNK) * 8 // width(element)
    handles = draw_handles(b, element, memory == "shared")

    allocator = "gpu.alloc host_shared " if memory == "shared" else "memref.alloc"
    arenas = homes = [b.allocate(allocator, element, [size]) for _ in handles]
    for home in homes:
        b.fill_randomly(home)
    if memory == "device":
        arenas = [b.allocate("gpu.alloc ", element, [size]) for _ in handles]
        for arena, home in zip(arenas, homes):
            b.memcpy(arena, home)
    hashes = b.allocate(allocator, "i64", [blocks * threads])

    def pack() -> list[list[Value]]:
        """Binds the handles to one arena, to one each, or to any."""
        chosen = rng.choice([[arenas[0]] * len(handles), arenas, [arenas[0], *arenas[:-1]],
                             rng.choices(arenas[:2], k=len(handles))])
        groups = []
        for handle, arena in zip(handles, chosen):
            if b.chance(0.1):
                arena = b.choose(arena, rng.choice(arenas))
            groups.append(handle.pack(b, arena))
        return groups

    def build(hashes: Value, trips: Value, *packed: Value) -> None:
        remaining = iter(packed)
        bases = [handle.unpack(b, *itertools.islice(remaining, len(group)))
                 for handle, group in zip(handles, groups)]
        b.store(Body(b, handles, bases, threads, trips).emit(), hashes, [b.global_id(threads)])

    def launch(*arguments: Value) -> None:
        if kernel:
            b.launch_func(kernel, arguments, blocks, threads)
        else:
            b.launch(lambda: build(*arguments), blocks, threads)

    kernel, inline = None, b.chance(0.4)
    for _ in range(rng.randint(1, 2 if inline else 3)):
        groups = pack()
        arguments = [hashes, b.number(rng.randint(1, 6)), *itertools.chain(*groups)]
        if not inline and not kernel:
            kernel = b.kernel(arguments, build)
        if b.chance(0.25):
            b.outline(arguments, launch)
        else:
            launch(*arguments)
        b.print_checksum(hashes)

    for arena, home in zip(arenas, homes):
        if arena is not home:
            b.memcpy(home, arena)
        b.print_checksum(home)
    return b.finish(rng.choice([[], [], [], [], ["-O2"], ["-O1"]]))
