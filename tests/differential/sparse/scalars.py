"""Random scalar expressions, for the bodies of structured ops."""

import operator

from staging import linalg

from .program import exact

# Each op has its meaning, its name for integers, and its names for floats.
BINARY = {
    "add": (operator.add, "addi", ["addf"]),
    "sub": (operator.sub, "subi", ["subf"]),
    "mul": (operator.mul, "muli", ["mulf"]),
    "max": (max, "maxsi", ["maximumf", "maxnumf"]),
    "min": (min, "minsi", ["minimumf", "minnumf"]),
    "and": (operator.and_, "andi", []),
    "or": (operator.or_, "ori", []),
    "xor": (operator.xor, "xori", []),
}
PREDICATES = [(operator.eq, "eq", "oeq"), (operator.ne, "ne", "une"), (operator.lt, "slt", "olt"),
              (operator.ge, "sge", "oge"), (operator.gt, "sgt", "ugt")]


def some_binary(p, any_kind=False):
    """Returns the name and the meaning of an op."""
    kinds = [kind for kind, (_, _, floats) in BINARY.items() if floats or not p.real]
    kind = p.random.choice(kinds if any_kind or p.exotic(0.6) else ["add", "mul", "mul", "sub"])
    meaning, integer, floats = BINARY[kind]
    return "arith." + (p.random.choice(floats) if p.real else integer), meaning


def binary(p, a, b):
    name, meaning = some_binary(p)
    return p.op(f"{name} {a}, {b} : {p.element}", p.element, lambda f: exact(meaning(f[a], f[b])))


def cast(p, name, value, type):
    return p.op(f"arith.{name} {value} : {value.type} to {type}", type, lambda f: f[value])


def unary(p, a):
    kind = p.random.choice(["negate", "abs", "cast"])
    if kind == "abs":
        return p.op(f"math.abs{'f' if p.real else 'i'} {a} : {p.element}", p.element,
                    lambda f: abs(f[a]))
    if kind == "negate":
        text = f"arith.negf {a}" if p.real else f"arith.subi {p.scalar(0)}, {a}"
        return p.op(f"{text} : {p.element}", p.element, lambda f: -f[a])
    there, other, back = p.random.choice({
        "f32": [("extf", "f64", "truncf"), ("fptosi", "i32", "sitofp")],
        "f64": [("truncf", "f32", "extf"), ("fptosi", "i64", "sitofp")],
        "i32": [("extsi", "i64", "trunci"), ("sitofp", "f32", "fptosi")],
        "i64": [("trunci", "i32", "extsi"), ("sitofp", "f64", "fptosi")],
    }[p.element])
    return cast(p, back, cast(p, there, a, other), p.element)


def choice(p, a, b):
    meaning, integer, real = p.random.choice(PREDICATES)
    compare = f"cmpf {real}" if p.real else f"cmpi {integer}"
    condition = p.op(f"arith.{compare}, {a}, {b} : {p.element}", "i1",
                     lambda f: int(meaning(f[a], f[b])))
    if p.chance(0.3):
        return cast(p, "uitofp" if p.real else "extui", condition, p.element)
    return p.select(condition, *p.random.sample([a, b, p.scalar(p.random.randint(0, 2))], 2))


def loop_index(p, loops):
    index = linalg.index(p, p.random.randrange(loops))
    if p.real:
        return cast(p, "sitofp", p.index_cast(index, "i32"), p.element)
    return p.index_cast(index, p.element)


def expression(p, leaves, loops=0):
    """Returns an expression of all the leaves, in any order, and maybe of one of the loops."""
    terms = list(leaves)
    if p.chance(0.25) or not terms:
        terms.append(p.scalar(p.random.randint(-2, 3)))
    if p.chance(0.15):
        terms.append(p.random.choice(terms))
    if loops and p.chance(0.15):
        terms.append(loop_index(p, loops))
    while True:
        p.random.shuffle(terms)
        if p.chance(0.15):
            terms.append(unary(p, terms.pop()))
        if len(terms) == 1:
            return terms[0]
        terms.append((choice if p.exotic(0.2) else binary)(p, terms.pop(), terms.pop()))
