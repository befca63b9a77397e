"""Kernels and their launches. Threads are evaluated one by one, from barrier to barrier."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from .builder import Block, Function, Value, declare, names
from .contents import ContentsBuilder
from .memrefs import points

TOKEN = "!gpu.async.token"
BARRIER = Value("gpu.barrier", None)


class KernelBuilder(ContentsBuilder):
    # The block and the thread that are being evaluated.
    position = (0, 0)

    def block_id(self) -> Value:
        return self.op("gpu.block_id x", "index", lambda: self.position[0])

    def thread_id(self) -> Value:
        return self.op("gpu.thread_id x", "index", lambda: self.position[1])

    def global_id(self, threads: int) -> Value:
        return self.binary("addi", self.binary("muli", self.block_id(), threads), self.thread_id())

    def barrier(self) -> None:
        """It must be in the kernel's outermost block."""
        self.line("gpu.barrier")
        self.block.steps.append((BARRIER, lambda: None))

    def run_threads(self, body: Block, blocks: int, threads: int) -> None:
        values = [value for value, _ in body.steps]
        saved: dict[tuple[int, ...], list[Any]] = {}
        for _, steps in itertools.groupby(body.steps, lambda step: step[0] is BARRIER):
            phase = Block([], list(steps))
            for block, thread in points([blocks, threads]):
                self.position = block, thread
                for value, now in zip(values, saved.get(self.position, [])):
                    value.now = now
                phase.run()
                saved[self.position] = [value.now for value in values]

    def kernel(self, samples: Sequence[Value], build: Callable[..., Any]) -> Function:
        """Defines a gpu.func in a module of its own, along with the functions that it calls."""
        parameters = [self.value(sample.type, sample.now) for sample in samples]
        outer, self.symbols = self.symbols, []
        with self.region() as body:
            build(*parameters)
            self.line("gpu.return")
        self.symbols.append(f"gpu.func @kernel({declare(parameters)}) kernel {body}")
        module, contents = self.fresh("@m"), "\n".join(self.symbols).split("\n")
        self.symbols = [*outer, f"gpu.module {module} {Block(contents)}"]
        return Function(f"{module}::@kernel", parameters, body, None)

    def issue(self, name: str, order: str, rest: str, perform: Callable[[], Any]) -> Any:
        """Emits a GPU op. `order` is its `async [...]` clause; with `async` it gives a token."""
        text = " ".join(filter(None, [name, order, rest]))
        if order.startswith("async"):
            return self.op(text, TOKEN, perform)
        return self.effect(text, perform)

    def launch_func(self, kernel: Function, arguments: Sequence[Value], blocks: int, threads: int,
                    order: str = "") -> Any:
        def run() -> None:
            for parameter, argument in zip(kernel.parameters, arguments):
                parameter.now = argument.now
            self.run_threads(kernel.body, blocks, threads)
        one = self.constant(1)
        grid, block = (names([self.constant(size), one, one]) for size in (blocks, threads))
        return self.issue("gpu.launch_func", order, f"{kernel.name} blocks in ({grid})"
                          f" threads in ({block}) args({declare(arguments)})", run)

    def launch(self, build: Callable[[], Any], blocks: int, threads: int, order: str = "") -> Any:
        def space(size: int) -> str:
            ids = [self.fresh("%v") for _ in range(3)]
            sizes = [f"{self.fresh('%v')} = {n}" for n in (self.constant(size), one, one)]
            return f"({names(ids)}) in ({names(sizes)})"
        one = self.constant(1)
        with self.region() as body:
            build()
            self.line("gpu.terminator")
        return self.issue("gpu.launch", order,
                          f"blocks{space(blocks)} threads{space(threads)} {body}",
                          lambda: self.run_threads(body, blocks, threads))

    def memcpy(self, target: Value, source: Value, order: str = "") -> Any:
        return self.issue("gpu.memcpy", order,
                          f"{target}, {source} : {target.type}, {source.type}",
                          lambda: target.now.copy_from(source.now))
