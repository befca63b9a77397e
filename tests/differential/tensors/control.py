"""Rules for control flow that yields and carries tensors.

What a region yields is any tensor of the right type, so values get swapped, repeated, and
replaced by constants and by values from outside.
"""

from staging.values import bound, commas, declared, typed, types_of

from .elements import inserted
from .program import Window


def carried(p):
    """Returns a few tensors, often of one type."""
    first = p.tensor()
    return [first] + [p.of_type(first.type) if p.chance(0.7) else p.tensor()
                      for _ in range(p.random.choice([0, 1, 1, 2]))]


def trip_count(p):
    return p.random.choice([0, 1, 2, 2, 3, 3])


def arm(p, types, terminator, **context):
    with p.block() as block:
        p.statements(2, **context)
        block.results = p.of_types(types)
        if terminator:
            p.terminate(terminator, block.results)
    return block


def next_trip(p, values):
    """Returns what a loop's body hands on, given what it was handed."""
    values = [inserted(p, value) if p.chance(0.3) else value for value in values]
    return [value if p.chance(0.3) else p.of_type(value.type) for value in values]


def scf_if(p):
    types = types_of(carried(p))
    p.scf_if(p.condition(), arm(p, types, "scf.yield"), arm(p, types, "scf.yield"))


def index_switch(p):
    types, count = types_of(carried(p)), p.random.randint(1, 2)
    index = p.index_below(count + 1)
    arms = [arm(p, types, "scf.yield") for _ in range(count + 1)]
    labels = [f"case {i}" for i in range(count)] + ["default"]
    cases = "".join(f"\n{label} {block.region()}" for label, block in zip(labels, arms))
    p.ops(f"scf.index_switch {index} -> {commas(types)}{cases}", types,
          lambda f: arms[f[index]](f))


def execute_region(p):
    types = types_of(carried(p))
    body = arm(p, types, "scf.yield", branches=p.context.branches)
    p.ops(f"scf.execute_region -> ({commas(types)}) {body.region()}", types, body)


def scf_for(p):
    inits = carried(p)
    with p.block("index", *types_of(inits)) as body:
        p.statements()
        p.terminate("scf.yield", next_trip(p, body.arguments[1:]))
    p.scf_for(p.number(trip_count(p)), inits, body)


def scf_while(p):
    inits, trips = carried(p), p.number(trip_count(p))
    with p.block("index", *types_of(inits)) as before:
        trip, *values = before.arguments
        p.statements(1)
        forwarded = next_trip(p, values) if p.chance(0.7) else carried(p)
        more = p.compare("slt", trip, trips)
    with p.block("index", *types_of(forwarded)) as after:
        p.statements(2)
        p.terminate("scf.yield",
                    [p.arith("addi", after.arguments[0], 1), *p.of_types(types_of(inits))])
    p.scf_while([p.constant(0), *inits], before, more, [trip, *forwarded], after)


def forall(p):
    """Each thread replaces its own row of each output, and reads any tensor from outside."""
    first = p.static_tensor()
    inits = [first] + [p.of_type(first.type) for _ in range(p.chance(0.3))]
    rows, *rest = first.type.shape
    threads, type = p.random.choice([rows, rows, rows - 1]), p.type([1] * p.chance(0.5) + rest)
    with p.block("index", *types_of(inits)) as body:
        thread, *shared = body.arguments
        # The rows of other threads are theirs to write, so no other rule may see `shared`.
        del body.values[1:]
        row = p.arith("subi", p.constant(rows - 1), thread) if p.chance(0.3) else thread
        window = Window([row] + [0] * len(rest), [1, *rest], [1] * first.type.rank)
        for tensor in shared + inits:
            if p.chance(0.5):
                inserted(p, p.extract_slice(tensor, window, type))
        p.statements(2, parallel=True)
        parts = [p.of_type(type) for _ in shared]
        inserts = (f"  tensor.parallel_insert_slice {part} into {out}{window} : {type}"
                   f" into {out.type}\n" for part, out in zip(parts, shared))
        p.effect(f"scf.forall.in_parallel {{\n{''.join(inserts)}}}")

    def run(f):
        results = f.all(inits)
        for number in range(threads):
            body(f, number, *f.all(inits))
            results = [old.updated(window.written(f, part)) for old, part in zip(results, parts)]
        return results
    p.ops(f"scf.forall ({thread}) in ({threads}) shared_outs({bound(shared, inits)})"
          f" -> ({commas(types_of(inits))}) {body.region()}", types_of(inits), run)


def cf_diamond(p):
    if p.context.branches:
        types, context = types_of(carried(p)), {"branches": True, "returns": p.context.returns}
        p.cf_diamond(p.condition(), arm(p, types, None, **context), arm(p, types, None, **context))


def cf_choice(p):
    """Branches to one block along two edges, each with its own operands."""
    if not p.context.branches:
        return
    types, join = types_of(carried(p)), p.name("^bb")
    edges = [p.of_types(types) for _ in range(2)]
    first, second = (f"{join}({typed(edge)})" for edge in edges)
    index, lines = p.index_below(2), []
    if p.chance(0.6):
        detour = p.name("^bb")
        second, lines = detour, [f"{detour}:", f"cf.br {second}"]
    if p.chance(0.6):
        branch = f"cf.cond_br {p.compare('eq', index, 0)}, {first}, {second}"
    else:
        branch = f"cf.switch {p.index_cast(index, 'i32')} : i32, [default: {second}, 0: {first}]"
    results = p.fresh(types)
    p.append("\n".join([branch, *lines, f"{join}({declared(results)}):"]), results,
             lambda f: f.all(edges[f[index]]))


def cf_loop(p):
    if not p.context.branches:
        return
    inits, trips = carried(p), p.number(trip_count(p))
    with p.block("index", *types_of(inits)) as body:
        trip, *values = body.arguments
        p.statements(branches=True, returns=p.context.returns)
        body.results = [p.arith("addi", trip, 1), *next_trip(p, values)]
        more, leaving = p.compare("slt", trip, trips), carried(p)
    p.cf_loop([p.constant(0), *inits], body, more, leaving)


RULES = [scf_if, scf_if, index_switch, execute_region, scf_for, scf_for, scf_for, scf_while,
         scf_while, forall, forall, cf_diamond, cf_choice, cf_loop]
