"""Rules for functions of tensors: calls, early returns and recursion."""

from dataclasses import dataclass

from staging.builder import Block
from staging.values import types_of

from .control import arm, carried, next_trip


class Return(Exception):
    """Unwinds the evaluator to the call. Its arguments are the function's results."""


@dataclass
class Function:
    """A function of a recursion depth and of tensors."""

    name: str
    parameters: list
    results: list
    # It prints nothing, so threads may call it.
    quiet: bool
    body: Block = None
    recursive: bool = False

    def __call__(self, frame, *arguments):
        try:
            return self.body(frame, *arguments)
        except Return as early:
            return early.args


def define(p):
    parameters = types_of(carried(p))
    results = [p.random.choice(parameters) if p.chance(0.8) else p.some_type()
               for _ in range(p.random.choice([1, 1, 2, 2, 3]))]
    function = Function(p.name("@f"), parameters, results, p.context.parallel)
    with p.block("index", *parameters, isolated=True) as function.body:
        p.statements(4, function=function, branches=True, returns=True)
        next_trip(p, function.body.arguments[1:])
        p.terminate("return", p.of_types(results))
    p.define(function.name, function.body, private=p.chance(0.6))
    p.functions.append(function)
    return function


def call(p):
    known = [function for function in p.functions if function.quiet or not p.context.parallel]
    function = p.random.choice(known) if known and p.chance(0.5) else define(p)
    arguments = [p.number(p.random.randint(0, 2)), *p.of_types(function.parameters)]
    p.call(function.name, arguments, function.results, function)


def recurse(p):
    function = p.context.function
    if not function or function.recursive or p.context.parallel:
        return
    function.recursive = True
    depth = function.body.arguments[0]
    with p.block() as deeper:
        arguments = [p.arith("subi", depth, 1), *p.of_types(function.parameters)]
        results = p.call(function.name, arguments, function.results, function)
        p.terminate("scf.yield", next_trip(p, results))
    p.scf_if(p.compare("ne", depth, 0), deeper, arm(p, function.results, "scf.yield"))


def return_early(p):
    if not p.context.returns:
        return
    condition, block = p.condition(), arm(p, p.context.function.results, "return")
    leave, stay = p.name("^bb"), p.name("^bb")

    def run(f):
        if f[condition]:
            raise Return(*block(f))
    p.effect(f"cf.cond_br {condition}, {leave}, {stay}\n{leave}:\n{block.body()}\n{stay}:", run)


RULES = [recurse, return_early]
