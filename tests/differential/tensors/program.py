"""The state of a tensor program under construction: how it picks, makes and prints values."""

import math
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, replace

from staging.builder import Builder
from staging.values import Array, TensorType, commas, points, wrap

MAX_DEPTH = 3


@dataclass(frozen=True)
class Context:
    """What the place of insertion allows."""

    depth: int = 0
    # The region may have several blocks.
    branches: bool = False
    # Iterations may run in any order, so nothing is printed.
    parallel: bool = False
    # The function being built, unless it is `@main`.
    function: object = None
    # The place is in the function's own region, where it may return.
    returns: bool = False


class Program(Builder):
    def __init__(self, random, rules):
        super().__init__(random)
        self.rules = rules
        self.budget = random.randint(5, 20)
        self.context = Context()
        self.element = random.choice(["i32", "i32", "i64", "i16", "i8"])
        n, m = random.randint(2, 4), random.randint(2, 3)
        self.shapes = random.sample([(n,), (n,), (n + 2,), (n, m), (m, m), (m, m), (2, m, 2)], 2)
        self.dynamic = random.choice([0, 0, 0.2, 0.5])
        self.functions = []
        # For each block, the reads to add at its end.
        self.deferred = defaultdict(list)
        # The tensor whose buffer the program's global holds, at run time.
        self.kept = None

    @contextmanager
    def within(self, **changes):
        outer = self.context
        self.context = replace(outer, **changes)
        yield
        self.context = outer

    def statement(self):
        self.budget -= 1
        self.random.choice(self.rules)(self)

    def statements(self, most=3, **context):
        """Fills a nested block."""
        context = {"branches": False, "returns": False, **context}
        with self.within(depth=self.context.depth + 1, **context):
            for _ in range(self.random.randint(0, most)):
                if self.budget > 0 and self.context.depth <= MAX_DEPTH:
                    self.statement()
            self.run_deferred()
            if not self.context.parallel and self.chance(0.25):
                self.show(self.tensor())

    def defer(self, read):
        self.deferred[self.blocks[-1]].append(read)

    def run_deferred(self):
        for read in self.deferred.pop(self.blocks[-1], []):
            read()

    # Scalars

    def number(self, number):
        return self.opaque(number) if self.chance(0.6) else self.constant(number)

    def index_below(self, size):
        """Returns an index below a size, which is an integer or a value."""
        counters = [block.arguments[0] for block in self.blocks
                    if block.arguments and block.arguments[0].type == "index"]
        if counters and self.chance(0.6):
            return self.arith("remui", self.random.choice(counters), size)
        if isinstance(size, int):
            return self.number(self.random.randrange(size))
        return self.arith("remui", self.number(self.random.randrange(4)), size)

    def indices(self, tensor):
        return [self.index_below(size) for size in self.sizes(tensor)]

    def condition(self):
        return self.compare("eq", self.index_below(2), 0)

    def scalar(self):
        known = [value for value in self.visible() if value.type == self.element]
        if known and self.chance(0.3):
            return self.random.choice(known)
        return self.constant(self.random.randint(-99, 99), self.element)

    def combine(self, values):
        """Returns a scalar that depends on each of the values, and on their order."""
        result = values[0]
        for value in [*values[1:], self.scalar()]:
            result = self.arith(self.random.choice(["addi", "subi", "xori"]),
                                self.arith("muli", result, 3), value)
        return result

    # Tensors

    def type(self, shape):
        return TensorType(tuple(shape), self.element)

    def some_type(self):
        shape = self.random.choice(self.shapes)
        return self.type(None if self.chance(self.dynamic) else size for size in shape)

    def tensors(self):
        return [value for value in self.visible() if isinstance(value.type, TensorType)]

    def pick(self, candidates):
        return self.random.choice(candidates[-3:] if self.chance(0.5) else candidates)

    def tensor(self, accept=lambda type: True, otherwise=None):
        """Returns a tensor of an accepted type. `otherwise` is the shape of one to make."""
        candidates = [value for value in self.tensors() if accept(value.type)]
        if candidates:
            return self.pick(candidates)
        return self.source(self.type(otherwise or self.shapes[0]))

    def static_tensor(self):
        return self.tensor(lambda type: type.static and type.rank)

    def of_type(self, type):
        """Returns a tensor of a type: an old one, a slice of one, or a new one."""
        same = [value for value in self.tensors() if value.type == type]
        if same and self.chance(0.85):
            return self.pick(same)
        larger = [value for value in self.tensors()
                  if value.type.static and value.type.rank == type.rank > 0
                  and all(a >= (b or 1) for a, b in zip(value.type.shape, type.shape))]
        if not larger or self.chance(0.3):
            return self.source(type)
        whole = self.pick(larger)
        sizes = [size or self.random.randint(1, limit)
                 for size, limit in zip(type.shape, whole.type.shape)]
        offsets = [self.random.randint(0, a - b) for a, b in zip(whole.type.shape, sizes)]
        sizes = [static or self.number(size) for static, size in zip(type.shape, sizes)]
        return self.extract_slice(whole, Window(offsets, sizes, [1] * type.rank), type)

    def of_types(self, types):
        return [self.of_type(type) for type in types]

    def like(self, tensor):
        """Returns a tensor with the type and the run-time shape of another."""
        if tensor.type.static:
            return self.of_type(tensor.type)
        return tensor if self.chance(0.6) else self.generate(tensor.type, self.sizes(tensor))

    def sizes(self, tensor):
        def dim(d):
            return self.op(f"tensor.dim {tensor}, {self.constant(d)} : {tensor.type}", "index",
                           lambda f: f[tensor].shape[d])
        return [size or dim(d) for d, size in enumerate(tensor.type.shape)]

    def source(self, type):
        sizes = [size or self.number(self.random.randint(1, 4)) for size in type.shape]
        kind = self.random.choice(["fill", "generate"] + type.static * ["dense", "dense", "list"])
        if kind == "fill":
            return self.fill(self.empty(type, sizes))
        if kind == "generate" and type.rank:
            return self.generate(type, sizes)
        count = math.prod(sizes)
        if kind == "list" and count <= 6:
            items = [self.scalar() for _ in range(count)]
            return self.op(f"tensor.from_elements {commas(items)} : {type}", type,
                           lambda f: Array(sizes, f.all(items)))
        # Few distinct constants, so that equal ones come to share a global.
        first, step = self.random.choice([(1, 1), (1, 1), (40, -3), (7, 0)])
        array = Array(sizes, (wrap(first + step * i, self.element) for i in range(count)))
        return self.op(f"arith.constant {array.literal()} : {type}", type, lambda f: array)

    def empty(self, type, sizes):
        """Returns a tensor to overwrite entirely. No other op may pick it."""
        result = self.op(f"tensor.empty({commas(dynamic(sizes))}) : {type}", type,
                         lambda f: Array.splat(f.all(sizes), None))
        self.blocks[-1].values.remove(result)
        return result

    def fill(self, tensor):
        scalar, type = self.scalar(), tensor.type
        return self.op(f"linalg.fill ins({scalar} : {self.element}) outs({tensor} : {type})"
                       f" -> {type}", type, lambda f: Array.splat(f[tensor].shape, f[scalar]))

    def element_at(self, indices):
        """Ends the region of a `tensor.generate` or a `tensor.pad`."""
        terms = [self.index_cast(index, self.element) for index in indices]
        if self.tensors() and self.chance(0.3):
            terms.append(self.extract(self.tensor()))
        self.terminate("tensor.yield", [self.combine(terms)])

    def generate(self, type, sizes):
        with self.block(*["index"] * type.rank) as body:
            self.element_at(body.arguments)
        return self.op(
            f"tensor.generate {commas(dynamic(sizes))} {body.region(labelled=True)} : {type}", type,
            lambda f: Array.tabulate(f.all(sizes), lambda index: body(f, *index)[0]))

    def extract(self, tensor, indices=None):
        indices = indices or self.indices(tensor)
        return self.op(f"tensor.extract {tensor}[{commas(indices)}] : {tensor.type}", self.element,
                       lambda f: f[tensor][f.all(indices)])

    def extract_slice(self, whole, window, type):
        def run(f):
            shape = type.shape if type.static else f.all(window.sizes)[-type.rank:]
            return Array(shape, (f[whole][index] for index in window.indices(f)))
        return self.op(f"tensor.extract_slice {whole}{window} : {whole.type} to {type}", type, run)

    # Printing

    def show_some(self, tensors):
        tensors = self.random.sample(tensors, len(tensors))
        for tensor in tensors[:self.random.randint((len(tensors) + 1) // 2, len(tensors))]:
            self.show(tensor)

    def show(self, tensor):
        """Prints a tensor, mostly through a function, which keeps the program small."""
        if self.chance(0.15):
            return self.print_contents(tensor)
        name = "@show_" + str(tensor.type)[len("tensor<"):-1].replace("?", "d")
        with self.block(tensor.type, isolated=True) as body:
            self.print_contents(body.arguments[0])
            self.terminate("return")
        self.define(name, body, private=True)
        self.call(name, [tensor], [], body)

    def print_contents(self, tensor):
        type = tensor.type
        if type.static and type.rank in (1, 2) and math.prod(type.shape) <= 6:
            origin, vector = commas([self.constant(0)] * type.rank), type.spelled("vector")
            self.print(self.op(f"vector.transfer_read {tensor}[{origin}], "
                               f"{self.constant(0, self.element)} : {type}, {vector}", vector,
                               lambda f: f[tensor]))
        else:
            self.print(self.checksum(tensor, self.constant(1, self.element), []))

    def checksum(self, tensor, seed, indices):
        if len(indices) == tensor.type.rank:
            return self.arith("addi", self.arith("muli", seed, 31), self.extract(tensor, indices))
        size = self.sizes(tensor)[len(indices)]
        with self.block("index", self.element) as body:
            index, so_far = body.arguments
            self.terminate("scf.yield", [self.checksum(tensor, so_far, [*indices, index])])
        return self.scf_for(self.constant(size) if isinstance(size, int) else size, [seed], body)[0]


def dynamic(sizes):
    return [size for size in sizes if not isinstance(size, int)]


@dataclass
class Window:
    """The offsets, sizes and strides of a slice. Each is an integer or a value."""

    offsets: list
    sizes: list
    strides: list

    def indices(self, frame):
        offsets, strides = frame.all(self.offsets), frame.all(self.strides)
        return [tuple(o + i * s for o, i, s in zip(offsets, index, strides))
                for index in points(frame.all(self.sizes))]

    def written(self, frame, part):
        """Returns the changes that inserting a tensor here makes."""
        return dict(zip(self.indices(frame), frame[part].elements(), strict=True))

    def __str__(self):
        return f"[{commas(self.offsets)}] [{commas(self.sizes)}] [{commas(self.strides)}]"
