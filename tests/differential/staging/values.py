"""SSA values, their types and spellings, and the Python values that they stand for."""

import itertools
import math
import operator
from dataclasses import dataclass


@dataclass(eq=False)
class Value:
    name: str
    type: object

    def __str__(self):
        return self.name


@dataclass(frozen=True)
class TensorType:
    # None stands for a dynamic size.
    shape: tuple
    element: str
    encoding: str = ""

    @property
    def rank(self):
        return len(self.shape)

    @property
    def static(self):
        return None not in self.shape

    def spelled(self, kind, *attributes):
        sizes = "".join("?x" if size is None else f"{size}x" for size in self.shape)
        return f"{kind}<{commas([sizes + self.element, *attributes])}>"

    def __str__(self):
        return self.spelled("tensor", *filter(None, [self.encoding]))


def points(shape):
    """Returns the indices of a shape in row-major order."""
    return itertools.product(*map(range, shape))


class Array:
    """An immutable tensor or vector."""

    def __init__(self, shape, elements):
        self.shape = tuple(shape)
        self.cells = dict(zip(points(self.shape), elements, strict=True))

    @staticmethod
    def tabulate(shape, element_at):
        return Array(shape, map(element_at, points(shape)))

    @staticmethod
    def splat(shape, element):
        return Array(shape, [element] * math.prod(shape))

    def __getitem__(self, index):
        return self.cells[tuple(index)]

    def elements(self):
        return self.cells.values()

    def updated(self, changes):
        """Returns a copy with other elements at some indices, which must be in bounds."""
        return Array(self.shape, (self.cells | changes).values())

    def nested(self, opening, closing, prefix=()):
        if len(prefix) == len(self.shape):
            return str(self[prefix])
        rows = range(self.shape[len(prefix)])
        return opening + commas(self.nested(opening, closing, (*prefix, i)) for i in rows) + closing

    def literal(self):
        return f"dense<{self.nested('[', ']')}>"

    def __str__(self):
        """Returns what `vector.print` prints."""
        return self.nested("( ", " )")


class Frame(dict):
    """The values of one call. A literal integer, such as a static offset, stands for itself."""

    def __missing__(self, literal):
        assert isinstance(literal, int), f"{literal} does not dominate its use"
        return literal

    def all(self, values):
        return tuple(self[value] for value in values)


def commas(items):
    return ", ".join(map(str, items))


def types_of(values):
    return [value.type for value in values]


def typed(values):
    """Spells operands as `%a, %b : A, B`."""
    return f"{commas(values)} : {commas(types_of(values))}" if values else ""


def declared(values):
    """Spells arguments as `%a: A, %b: B`."""
    return commas(f"{value}: {value.type}" for value in values)


def bound(arguments, values):
    """Spells loop-carried values as `%a = %x, %b = %y`."""
    return commas(f"{a} = {v}" for a, v in zip(arguments, values, strict=True))


def wrap(number, type):
    """Returns the signed value that an integer type holds of a number."""
    half = 1 << (63 if type == "index" else int(type[1:]) - 1)
    return (number + half) % (2 * half) - half


INTEGER_OPS = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "maxsi": max,
    "minsi": min,
    "remui": operator.mod,  # Only for operands that are not negative.
}
COMPARISONS = {"eq": operator.eq, "ne": operator.ne, "slt": operator.lt, "sge": operator.ge}
