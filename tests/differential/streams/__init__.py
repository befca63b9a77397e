"""Graphs of async GPU ops. Each is ordered as it must be, so it gives what program order gives."""

import random
from collections.abc import Callable

from case import Case
from closures.kernels import KernelBuilder

from .graph import Graph


def generate(rng: random.Random) -> Case:
    b = KernelBuilder(rng)
    graph = Graph(b)
    for _ in range(rng.randint(3, 5)):
        graph.allocate()
    steps: list[Callable[[], None]] = [graph.launch, graph.copy, graph.set, graph.look,
                                       graph.free]
    for step in rng.choices(steps, [11, 4, 1, 2, 1], k=rng.randint(8, 22)):
        step()
    for buffer in rng.sample(graph.buffers, len(graph.buffers)):
        graph.look(buffer)
    graph.wait_for(graph.order.everything())
    return b.finish(rng.choice([[], [], ["-O1"], ["-O0"]]))
