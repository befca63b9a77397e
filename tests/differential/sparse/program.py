"""The state of a sparse program under construction: its formats, operands and control flow."""

import math

from staging.builder import Builder
from staging.values import Array, TensorType, commas, types_of

# Sums of a few dozen such numbers are exact in f32, in any order.
LARGEST = 1 << 18

# The level maps of each rank. Plain formats are repeated, to be drawn more often.
FORMATS = {
    1: ["i : compressed"],
    2: 3 * ["i : dense, j : compressed"] + 2 * [
        "j : dense, i : compressed",
        "i : compressed, j : compressed",
        "i : compressed(nonunique), j : singleton",
    ] + ["j : compressed, i : compressed", "i : compressed, j : dense", "i : dense, j : dense"],
}
BSR = "i floordiv 2 : dense, j floordiv 2 : compressed, i mod 2 : dense, j mod 2 : dense"


class Inexact(Exception):
    """A value grew too large for every element type to hold exactly."""


def exact(number):
    if abs(number) > LARGEST:
        raise Inexact
    return number


class Program(Builder):
    def __init__(self, random, rules):
        super().__init__(random)
        self.rules = rules
        self.element = random.choice(["f32", "f64", "i32", "i32", "i64"])
        self.real = self.element.startswith("f")
        # Half the programs keep to what a sparsifier is made for: a ring, and dense results.
        self.plain = self.chance(0.5)
        blocked = self.exotic(0.2)
        self.sizes = [random.choice([2, 4] if blocked else [2, 3, 4, 5]) for _ in range(2)]
        self.formats = {1: FORMATS[1], 2: random.sample(FORMATS[2], 2) + [BSR] * 2 * blocked}
        self.widths = random.choice(["", "", ", posWidth = 32, crdWidth = 32", ", crdWidth = 8"])
        self.aliases = {}
        self.empties = []
        # The results of statements, all of which get printed.
        self.computed = []

    def exotic(self, probability):
        return not self.plain and self.chance(probability)

    def spell(self, number):
        return f"{number}.0" if self.real else str(number)

    def scalar(self, number):
        return self.op(f"arith.constant {self.spell(number)} : {self.element}", self.element,
                       lambda f: number)

    def type(self, shape, sparse):
        if not sparse or not shape:
            return TensorType(tuple(shape), self.element)
        levels = self.random.choice(self.formats[len(shape)])
        if levels not in self.aliases:
            alias = self.aliases[levels] = self.name("#format")
            self.definitions[alias] = (
                f"{alias} = #sparse_tensor.encoding<{{map = ({commas('ij'[:len(shape)])})"
                f" -> ({levels}){self.widths}}}>")
        return TensorType(tuple(shape), self.element, self.aliases[levels])

    def size(self):
        return self.random.choice(self.sizes)

    def tensors(self):
        return [value for value in self.visible() if isinstance(value.type, TensorType)]

    def convert(self, tensor, type):
        return self.op(f"sparse_tensor.convert {tensor} : {tensor.type} to {type}", type,
                       lambda f: f[tensor])

    def operand(self, shape, sparse):
        """Returns an old tensor or a new one."""
        old = [value for value in self.tensors()
               if value.type.shape == tuple(shape) and bool(value.type.encoding) == sparse]
        if old and self.chance(0.5):
            return self.random.choice(old)
        density = self.random.choice([0, 0.3, 0.5, 0.5, 0.7, 1] if sparse else [0, 0.8, 1, 1])
        array = Array(shape, (self.random.choice([-3, -2, -1, 1, 2, 3, 5]) * self.chance(density)
                              for _ in range(math.prod(shape))))
        spelled = Array(shape, map(self.spell, array.elements()))
        type = self.type(shape, sparse=False)
        tensor = self.op(f"arith.constant {spelled.literal()} : {type}", type, lambda f: array)
        if not sparse or not shape:
            return tensor
        self.blocks[-1].values.remove(tensor)
        return self.convert(tensor, self.type(shape, sparse=True))

    def empty(self, shape, sparse):
        """Returns an output that is no op's input. Only a sparse one holds zeros."""
        old = [value for value in self.empties if value.type.shape == tuple(shape)
               and bool(value.type.encoding) == sparse]
        if old and self.chance(0.7):
            return self.random.choice(old)
        type = self.type(shape, sparse)
        tensor = self.op(f"tensor.empty() : {type}", type,
                         lambda f: Array.splat(shape, 0 if type.encoding else None))
        self.blocks[-1].values.remove(tensor)
        self.empties.append(tensor)
        return tensor

    def statement(self):
        """Adds an op: as it is, or in a loop, a branch or a function."""
        operands, apply = self.random.choice(self.rules)(self)
        place = self.random.choice([None, None, None, self.in_loop, self.in_branch, self.in_call])
        # Control flow would read the output, which a dense `tensor.empty` does not allow.
        defined = operands[-1].type.encoding or operands[-1] in self.tensors()
        self.computed += place(operands, apply) if place and defined else [apply(*operands)]

    def in_loop(self, operands, apply):
        """Feeds the op's result back, as its output or as any other operand of that type."""
        *inputs, out = operands
        with self.block("index", out.type) as body:
            carried = body.arguments[1]
            inputs = [carried if value.type == out.type and self.chance(0.4) else value
                      for value in inputs]
            self.terminate("scf.yield", [apply(*inputs, carried if self.chance(0.8) else out)])
        return self.scf_for(self.opaque(self.random.randint(0, 3)), [out], body)

    def in_branch(self, operands, apply):
        with self.block() as then:
            self.terminate("scf.yield", [apply(*operands)])
        with self.block() as otherwise:
            self.terminate("scf.yield", operands[-1:])
        return self.scf_if(self.compare("ne", self.opaque(self.random.randint(0, 3)), 0), then,
                           otherwise)

    def in_call(self, operands, apply):
        name = self.name("@f")
        with self.block(*types_of(operands), isolated=True) as body:
            self.terminate("return", [apply(*body.arguments)])
        self.define(name, body, private=self.chance(0.5))
        results = []
        for _ in range(self.random.randint(1, 2)):
            out = results[-1] if results and self.chance(0.5) else operands[-1]
            results += self.call(name, [*operands[:-1], out], [out.type], body)
        return results

    def show(self, tensor):
        dense = self.type(tensor.type.shape, sparse=False)
        if tensor.type.encoding:
            tensor = self.convert(tensor, dense)
        name = "@show_" + str(dense)[len("tensor<"):-1]
        with self.block(dense, isolated=True) as body:
            self.print_elements(body.arguments[0])
            self.terminate("return")
        self.define(name, body, private=True)
        self.call(name, [tensor], [], body)

    def print_elements(self, tensor):
        type = tensor.type
        if type.rank:
            origin, vector = commas([self.constant(0)] * type.rank), type.spelled("vector")
            value = self.op(f"vector.transfer_read {tensor}[{origin}], {self.scalar(0)}"
                            f" : {type}, {vector}", vector, lambda f: f[tensor])
        else:
            value = self.op(f"tensor.extract {tensor}[] : {type}", self.element,
                            lambda f: f[tensor][()])
        integers = value.type.replace(self.element, "i32")
        self.print(self.op(f"arith.fptosi {value} : {value.type} to {integers}", integers,
                           lambda f: f[value]) if self.real else value)
