"""Rules that read and write elements: singly, element-wise, and through vectors."""

from staging.values import INTEGER_OPS, Array, commas, points, wrap


def source(p):
    p.source(p.some_type())


def extract(p):
    value = p.extract(p.tensor())
    if not p.context.parallel:
        p.defer(lambda: p.print(value))


def inserted(p, tensor):
    scalar, indices = p.scalar(), p.indices(tensor)
    return p.op(f"tensor.insert {scalar} into {tensor}[{commas(indices)}] : {tensor.type}",
                tensor.type, lambda f: f[tensor].updated({f.all(indices): f[scalar]}))


def insert(p):
    inserted(p, p.tensor())


def elementwise(p):
    a = p.tensor()
    b, name = p.like(a), p.random.choice(["addi", "subi", "muli", "xori", "maxsi"])
    p.op(f"arith.{name} {a}, {b} : {a.type}", a.type, lambda f: Array.tabulate(
        f[a].shape, lambda i: wrap(INTEGER_OPS[name](f[a][i], f[b][i]), p.element)))


def select(p):
    a = p.tensor()
    # An element-wise op needs operands of one shape, even if its condition is a scalar.
    p.select(p.condition(), *p.random.sample([a, p.like(a)], 2))


def select_elements(p):
    a = p.tensor()
    b, c, mask_type = p.like(a), p.like(a), str(a.type).replace(p.element, "i1")
    mask = p.op(f"arith.cmpi slt, {a}, {b} : {a.type}", mask_type,
                lambda f: Array.tabulate(f[a].shape, lambda i: f[a][i] < f[b][i]))
    p.op(f"arith.select {mask}, {b}, {c} : {mask_type}, {a.type}", a.type,
         lambda f: Array.tabulate(f[a].shape, lambda i: f[b if f[mask][i] else c][i]))


def copy(p):
    tensor = p.tensor()
    p.op(f"bufferization.alloc_tensor() copy({tensor}) : {tensor.type}", tensor.type,
         lambda f: f[tensor])


class Transfer:
    """The place of a vector in a tensor, which may be masked and may overhang the end."""

    def __init__(self, p, tensor, vector):
        self.tensor, self.shape = tensor, vector.shape
        at_origin = p.chance(0.5)
        self.origin = [p.constant(0)] * tensor.type.rank if at_origin else p.indices(tensor)
        self.limits, self.suffix = vector.shape, ""
        if p.chance(0.4):
            self.limits = [p.index_below(size + 1) for size in vector.shape]
            type = vector.spelled("vector").replace(p.element, "i1")
            mask = p.op(f"vector.create_mask {commas(self.limits)} : {type}", type, lambda f: None)
            self.suffix = f", {mask}"
        sizes = tensor.type.shape[-vector.rank:]
        if at_origin and all(a <= (b or 0) for a, b in zip(vector.shape, sizes)) and p.chance(0.6):
            self.suffix += f" {{in_bounds = [{commas(['true'] * vector.rank)}]}}"

    def lanes(self, f):
        """Maps each active lane to its index in the tensor."""
        origin, lanes = f.all(self.origin), {}
        for lane in points(f.all(self.limits)):
            steps = (0,) * (len(origin) - len(lane)) + lane
            index = tuple(a + b for a, b in zip(origin, steps))
            if index in f[self.tensor].cells:
                lanes[lane] = index
        return lanes

    def __str__(self):
        return f"{self.tensor}[{commas(self.origin)}]"


def transfer(p):
    target = p.tensor(lambda type: type.rank)
    rank = p.random.randint(1, min(2, target.type.rank))
    vector = p.type(size if size and size <= 4 and p.chance(0.6) else p.random.randint(1, 3)
                    for size in target.type.shape[-rank:])
    origin = p.tensor(lambda type: type.rank >= rank)
    padding, type = p.scalar(), vector.spelled("vector")
    read, write = Transfer(p, origin, vector), Transfer(p, target, vector)
    value = p.op(f"vector.transfer_read {read}, {padding}{read.suffix} : {origin.type}, {type}",
                 type, lambda f: Array.splat(vector.shape, f[padding]).updated(
                     {lane: f[origin][index] for lane, index in read.lanes(f).items()}))
    if p.chance(0.3):
        inserted(p, origin)
    p.op(f"vector.transfer_write {value}, {write}{write.suffix} : {type}, {target.type}",
         target.type, lambda f: f[target].updated(
             {index: f[value][lane] for lane, index in write.lanes(f).items()}))


RULES = [source, extract, elementwise, select, select_elements, copy, transfer, transfer]
