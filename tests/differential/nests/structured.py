"""Linalg ops and memref.copy on views, which overlap only as far as the op's meaning allows."""

from collections.abc import Sequence

from closures.builder import Value, names, types
from closures.memrefs import View, points

from .affine import AffineBuilder
from .buffers import Allocation, Buffers

# An operand's subscripts. Each is a sum of loops, which have a letter each.
Map = Sequence[str]

# The maps of the inputs and the output, and the named op that has them, if any.
FORMS: list[tuple[list[Map], str | None]] = [
    ([["i"], ["i"], ["i"]], "add"),
    ([["i", "j"], ["i", "j"], ["i", "j"]], "add"),
    ([["i"], ["i"]], "copy"),
    ([["i", "j"], ["i", "j"]], "copy"),
    ([["i", "j"]], "fill"),
    ([["j", "i"], ["i", "j"]], "transpose"),
    ([["j"], ["i", "j"]], "broadcast"),
    ([["i", "k"], ["k"], ["i"]], "matvec"),
    ([["i", "k"], ["k", "j"], ["i", "j"]], "matmul"),
    ([["ik"], ["k"], ["i"]], "conv_1d"),
    ([["i", "j"], ["i"], ["i", "j"]], None),
    ([["i", "k"], ["i"]], None),
    ([["k", "i"], ["i"]], None),
    ([["i", "k"], ["i", "k"], ["i"]], None),
    ([["k"], []], None),
    ([["k", "l"], []], None),
    ([["k"], ["l"], ["kl"]], None),
]
REDUCTIONS = "kl"
ATTRIBUTES = {"transpose": " permutation = [1, 0]", "broadcast": " dimensions = [0]"}


class Structured:
    def __init__(self, b: AffineBuilder, buffers: Buffers):
        self.b, self.rng, self.buffers = b, b.rng, buffers
        self.maps, name = self.rng.choice(FORMS)
        self.name = name if b.chance(0.5) else None
        self.loops = sorted(set("".join(map("".join, self.maps))))
        sizes = self.rng.choice({
            1: [[self.rng.randint(300, 1500)], [self.rng.randint(2, 40)], [5000]],
            2: [[300, 5], [3, 700], [37, 41], [64, 32], [2, 2100], [9, 130]],
            3: [[17, 19, 9], [40, 8, 5], [3, 4, 200]]}[len(self.loops)])
        self.sizes = dict(zip(self.loops, sizes))

    def shape(self, map: Map) -> list[int]:
        return [sum(self.sizes[loop] - 1 for loop in loops) + 1 for loops in map]

    def pick_operands(self, harmless: bool) -> list[Value]:
        b, buffers = self.b, self.buffers
        *input_maps, output_map = self.maps
        shape = self.shape(output_map) or [1]
        home = buffers.find(shape)
        output = buffers.window(home, shape)
        if not output_map:
            output = b.subview(output, [0], [1], [1], drop=0)
        inputs = []
        for map in input_maps:
            shape = self.shape(map)
            if map == output_map and self.name != "copy" and not harmless and b.chance(0.4):
                inputs.append(b.disguise(output) if b.chance(0.3) else output)
            elif b.chance(0.15):
                inputs.append(buffers.folded(buffers.find(shape, [home]), shape))
            else:
                inputs.append(self.beside(output, home, shape))
        return [*inputs, output]

    def beside(self, output: Value, home: Allocation, shape: list[int]) -> Value:
        """Returns a view that has no element of the output, but may lie in its allocation."""
        buffers = self.buffers
        view = buffers.window(buffers.find(shape), shape)
        if overlap(view.now, output.now):
            return buffers.window(buffers.find(shape, [home]), shape)
        return view

    def emit(self, *operands: Value) -> None:
        b, (*inputs, output) = self.b, operands
        if self.name == "copy" and b.chance(0.6):
            return b.copy(inputs[0], output)
        if self.name in ATTRIBUTES and any(None in operand.type.shape for operand in operands):
            # These two ops want a size to be dynamic in both operands or in neither.
            self.name = None
        element = output.type.element
        arguments = [b.value(element) for _ in operands]
        indices = {loop: b.value("index") for loop in self.loops}
        outs = f"outs({output} : {output.type})"
        ins = f"ins({names(inputs)} : {types(inputs)}) " if inputs else ""
        if self.name == "fill":
            filler = b.number(self.rng.randrange(100), element)
            ins = f"ins({filler} : {element}) "
        with b.region() as body:
            if self.name == "fill":
                result = filler
            elif self.name:
                result = self.named_body(arguments)
            else:
                result = self.generic_body(arguments, indices)
            b.line(f"linalg.yield {result} : {element}")

        if self.name:
            text = f"linalg.{self.name} {ins}{outs}{ATTRIBUTES.get(self.name, '')}"
        else:
            maps = [f"affine_map<({names(self.loops)}) -> ({names([' + '.join(s) for s in m])})>"
                    for m in self.maps]
            kinds = ['"reduction"' if loop in REDUCTIONS else '"parallel"' for loop in self.loops]
            body.lines.insert(0, f"^bb0({names([f'{a}: {element}' for a in arguments])}):")
            text = (f"linalg.generic {{indexing_maps = [{names(maps)}],"
                    f" iterator_types = [{names(kinds)}]}} {ins}{outs} {body}")

        def run() -> None:
            views = [operand.now for operand in operands]
            walks = [self.walk(view, map) for view, map in zip(views, self.maps)]
            for view, walk in zip(views[:-1], walks):
                assert walk == walks[-1] or not overlap(view, views[-1]), "the op is undefined"
            for point, *positions in zip(points(self.sizes.values()), *walks):
                for index, number in zip(indices.values(), point):
                    index.now = number
                for argument, view, position in zip(arguments, views, positions):
                    argument.now = view.cells[position]
                body.run()
                views[-1].cells[positions[-1]] = result.now
        b.effect(text, run)

    def walk(self, view: View, map: Map) -> list[int]:
        """Returns the position of an operand's element in each iteration."""
        strides = [sum(stride for stride, loops in zip(view.strides, map) if loop in loops)
                   for loop in self.loops]
        return View(view.cells, tuple(self.sizes.values()), tuple(strides), view.offset).positions()

    def named_body(self, arguments: list[Value]) -> Value:
        if self.name == "add":
            return self.b.binary("addi", *arguments[:2])
        if len(arguments) == 3:
            return self.b.binary("addi", arguments[2], self.b.binary("muli", *arguments[:2]))
        return arguments[0]

    def generic_body(self, arguments: list[Value], indices: dict[str, Value]) -> Value:
        b, (*inputs, old) = self.b, arguments
        if not inputs or b.chance(0.3):
            loop = self.rng.choice(self.loops)
            b.line(f"{indices[loop]} = linalg.index {self.loops.index(loop)} : index")
            inputs.append(b.cast(indices[loop], old.type))
        x = inputs[0]
        for other in inputs[1:]:
            x = b.mix(x, other)
        if self.loops[-1] not in REDUCTIONS:
            return b.mix(old, x) if b.chance(0.5) else x
        way = self.rng.choice(["addi", "addi", "xori", "maxui", "minui", "muli", "subi", "mix",
                               "twice", "last"])
        if way == "mix":
            return b.mix(old, x)
        if way == "twice":
            return b.binary("addi", old, b.binary("xori", old, x))
        if way == "last":
            return x
        x = b.binary("ori", x, 1) if way == "muli" else x
        return b.binary(way, *self.rng.sample([old, x], 2))


def overlap(x: View, y: View) -> bool:
    return x.shares_allocation(y) and not set(x.positions()).isdisjoint(y.positions())
