"""Blocks of ops with their meanings, and the scalar and control-flow ops of every generator."""

import itertools
import textwrap
from contextlib import contextmanager

from .values import (COMPARISONS, INTEGER_OPS, Frame, Value, bound, commas, declared, typed,
                     types_of, wrap)


class Block:
    """Ops in sequence. Calling a block runs them, and gives the operands of its terminator."""

    def __init__(self, arguments):
        self.arguments = arguments
        self.values = list(arguments)
        self.constants = {}
        self.lines = []
        self.steps = []
        self.results = []

    def __call__(self, frame, *arguments):
        frame.update(zip(self.arguments, arguments, strict=True))
        for results, meaning in self.steps:
            frame.update(zip(results, meaning(frame), strict=True))
        return frame.all(self.results)

    def body(self):
        return "\n".join(self.lines)

    def region(self, labelled=False):
        label = f"^bb0({declared(self.arguments)}):\n" if labelled else ""
        return "{\n" + label + textwrap.indent(self.body(), "  ") + "\n}"


class Builder:
    def __init__(self, random):
        self.random = random
        self.numbers = itertools.count()
        # The blocks that are being built, outermost first.
        self.blocks = []
        self.definitions = {}
        self.output = []

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def fresh(self, types):
        return [Value(self.name("%v"), type) for type in types]

    def visible(self):
        return [value for block in self.blocks for value in block.values]

    @contextmanager
    def block(self, *types, isolated=False):
        block, outer = Block(self.fresh(types)), self.blocks
        self.blocks = [block] if isolated else [*outer, block]
        yield block
        self.blocks = outer

    def append(self, text, results, meaning):
        """Adds text that itself names the values that it defines."""
        block = self.blocks[-1]
        block.lines.append(text)
        block.steps.append((results, meaning))
        block.values += results
        return results

    def ops(self, text, types, meaning):
        """Adds an op with any number of results."""
        results = self.fresh(types)
        return self.append(f"{commas(results)} = {text}" if results else text, results, meaning)

    def op(self, text, type, meaning):
        """Adds an op with one result."""
        return self.ops(text, [type], lambda frame: [meaning(frame)])[0]

    def effect(self, text, meaning=lambda frame: None):
        """Adds an op without results."""
        def run(frame):
            meaning(frame)
            return []
        self.ops(text, [], run)

    def terminate(self, op, values=()):
        self.blocks[-1].lines.append(f"{op} {typed(values)}".rstrip())
        self.blocks[-1].results = values

    def constant(self, number, type="index"):
        for block in self.blocks:
            if (number, type) in block.constants:
                return block.constants[number, type]
        value = self.op(f"arith.constant {number} : {type}", type, lambda frame: number)
        self.blocks[-1].constants[number, type] = value
        return value

    def opaque(self, number):
        """Returns an index that MLIR's folders cannot see through."""
        self.definitions["@opaque"] = (
            "func.func @opaque(%i: index) -> index {\n  return %i : index\n}")
        return self.op(f"func.call @opaque({self.constant(number)}) : (index) -> index", "index",
                       lambda frame: number)

    def arith(self, name, a, b):
        b = self.constant(b, a.type) if isinstance(b, int) else b
        return self.op(f"arith.{name} {a}, {b} : {a.type}", a.type,
                       lambda frame: wrap(INTEGER_OPS[name](frame[a], frame[b]), a.type))

    def compare(self, predicate, a, b):
        b = self.constant(b, a.type) if isinstance(b, int) else b
        return self.op(f"arith.cmpi {predicate}, {a}, {b} : {a.type}", "i1",
                       lambda frame: COMPARISONS[predicate](frame[a], frame[b]))

    def select(self, condition, a, b):
        return self.op(f"arith.select {condition}, {a}, {b} : {a.type}", a.type,
                       lambda frame: frame[a if frame[condition] else b])

    def index_cast(self, value, type):
        return self.op(f"arith.index_cast {value} : {value.type} to {type}", type,
                       lambda frame: wrap(frame[value], type))

    def print(self, value):
        self.effect(f"vector.print {value} : {value.type}",
                    lambda frame: self.output.append(str(frame[value])))

    def scf_if(self, condition, then, otherwise):
        """Adds an `scf.if` of two blocks that end in `scf.yield`."""
        types = types_of(then.results)
        return self.ops(
            f"scf.if {condition} -> ({commas(types)}) {then.region()} else {otherwise.region()}",
            types, lambda frame: (then if frame[condition] else otherwise)(frame))

    def loop(self, header, trips, inits, body):
        """Adds a counted loop whose body takes the induction variable and the carried values."""
        def run(frame):
            carried = frame.all(inits)
            for trip in range(frame[trips]):
                carried = body(frame, trip, *carried)
            return carried
        if inits:
            header += f" iter_args({bound(body.arguments[1:], inits)})"
            header += f" -> ({commas(types_of(inits))})"
        return self.ops(f"{header} {body.region()}", types_of(inits), run)

    def scf_for(self, trips, inits, body):
        zero, one = self.constant(0), self.constant(1)
        return self.loop(f"scf.for {body.arguments[0]} = {zero} to {trips} step {one}", trips,
                         inits, body)

    def affine_for(self, trips, inits, body):
        return self.loop(f"affine.for {body.arguments[0]} = 0 to {trips}", trips, inits, body)

    def scf_while(self, inits, before, condition, forwarded, after):
        """Adds an `scf.while`, and ends its block `before` with the `scf.condition`."""
        before.lines.append(f"scf.condition({condition}) {typed(forwarded)}")
        before.results = [condition, *forwarded]

        def run(frame):
            more, *values = before(frame, *frame.all(inits))
            while more:
                more, *values = before(frame, *after(frame, *values))
            return values
        signature = f"({commas(types_of(inits))}) -> ({commas(types_of(forwarded))})"
        return self.ops(f"scf.while ({bound(before.arguments, inits)}) : {signature} "
                        f"{before.region()} do {after.region(labelled=True)}",
                        types_of(forwarded), run)

    def cf_diamond(self, condition, then, otherwise):
        """Adds a branch to two blocks without terminators, which pass their `results` on."""
        labels = [self.name("^bb") for _ in range(3)]
        results = self.fresh(types_of(then.results))
        lines = [f"cf.cond_br {condition}, {labels[0]}, {labels[1]}"]
        for label, arm in zip(labels, [then, otherwise]):
            lines += [f"{label}:", *arm.lines, f"cf.br {labels[2]}({typed(arm.results)})"]
        lines.append(f"{labels[2]}({declared(results)}):")
        return self.append("\n".join(lines), results,
                           lambda frame: (then if frame[condition] else otherwise)(frame))

    def cf_loop(self, inits, body, condition, leaving):
        """Adds a do-while loop of a block without a terminator, which carries its `results`."""
        head, end = self.name("^bb"), self.name("^bb")
        results = self.fresh(types_of(leaving))

        def run(frame):
            carried = body(frame, *frame.all(inits))
            while frame[condition]:
                carried = body(frame, *carried)
            return frame.all(leaving)
        lines = [f"cf.br {head}({typed(inits)})", f"{head}({declared(body.arguments)}):",
                 *body.lines,
                 f"cf.cond_br {condition}, {head}({typed(body.results)}), {end}({typed(leaving)})",
                 f"{end}({declared(results)}):"]
        return self.append("\n".join(lines), results, run)

    def launch_sizes(self, threads, thread=None):
        """Spells the sizes of a `gpu.launch` of one block. `thread` names the thread's number."""
        one = self.constant(1)
        ids, sizes = self.fresh(["index"] * 6), self.fresh(["index"] * 6)
        return (f"blocks({commas(ids[:3])}) in ({bound(sizes[:3], [one] * 3)}) "
                f"threads({commas([thread or ids[3], *ids[4:]])}) "
                f"in ({bound(sizes[3:], [threads, one, one])})")

    def define(self, name, body, private=False):
        """Adds a function, given a block that ends in `return`."""
        self.definitions[name] = (
            f"func.func {'private ' * private}{name}({declared(body.arguments)})"
            f" -> ({commas(types_of(body.results))}) {body.region()}")

    def call(self, name, arguments, types, function):
        """Adds a call. `function` takes a new frame and the arguments, as a block does."""
        signature = f"({commas(types_of(arguments))}) -> ({commas(types)})"
        return self.ops(f"func.call {name}({commas(arguments)}) : {signature}", types,
                        lambda frame: function(Frame(), *frame.all(arguments)))

    def finish(self, main):
        """Returns the text of the program, and the lines that it prints."""
        self.define("@main", main)
        main(Frame())
        return "\n".join(self.definitions.values()) + "\n", self.output
