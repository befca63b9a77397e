"""Rules by which a cell leaves the block or the trip that made it."""

from staging.values import commas, types_of

from .program import ADDRESS, CELL, SLOTS, table_type


def some_types(p, least):
    return p.random.choices(p.handle_types, k=p.random.randint(least, 2))


def handles(p, types):
    return [p.handle(type) for type in types]


def trips(p):
    return p.number(p.random.choice([0, 1, 2, 3, 3, 3, 4, 4]))


def scf_for(p):
    inits = handles(p, some_types(p, 0))
    with p.block("index", *types_of(inits)) as body:
        p.statements()
        p.terminate("scf.yield", handles(p, types_of(inits)))
    p.scf_for(trips(p), inits, body)


def scf_while(p):
    inits, count = handles(p, some_types(p, 0)), trips(p)
    types = types_of(inits)
    with p.block("index", *types) as before:
        if p.chance(0.5):
            p.statements()
        more, forwarded = p.compare("slt", before.arguments[0], count), handles(p, types)
    with p.block("index", *types) as after:
        p.statements()
        p.terminate("scf.yield", [p.arith("addi", after.arguments[0], 1), *handles(p, types)])
    p.scf_while([p.constant(0), *inits], before, more, [before.arguments[0], *forwarded], after)


def cf_loop(p):
    if not p.context.branches:
        return scf_for(p)
    inits, count = handles(p, some_types(p, 0)), trips(p)
    with p.block("index", *types_of(inits)) as body:
        p.statements(branches=True)
        body.results = [p.arith("addi", body.arguments[0], 1), *handles(p, types_of(inits))]
        more, leaving = p.compare("slt", body.results[0], count), handles(p, some_types(p, 1))
    p.cf_loop([p.constant(0), *inits], body, more, leaving)


def arm(p, types, terminator, branches=False):
    with p.block() as block:
        if p.chance(0.6):
            p.statements(branches)
        block.results = handles(p, types)
        if terminator:
            p.terminate(terminator, block.results)
    return block


def scf_if(p):
    types = some_types(p, 1)
    p.scf_if(p.condition(), arm(p, types, "scf.yield"), arm(p, types, "scf.yield"))


def index_switch(p):
    types, index = some_types(p, 1), p.index_below(2)
    arms = [arm(p, types, "scf.yield") for _ in range(2)]
    p.ops(f"scf.index_switch {index} -> {commas(types)}\ncase 0 {arms[0].region()}\n"
          f"default {arms[1].region()}", types, lambda f: arms[f[index]](f))


def execute_region(p):
    types = some_types(p, 1)
    body = arm(p, types, "scf.yield", branches=True)
    p.ops(f"scf.execute_region -> ({commas(types)}) {body.region()}", types, body)


def cf_diamond(p):
    if not p.context.branches:
        return execute_region(p)
    types = some_types(p, 1)
    p.cf_diamond(p.condition(), arm(p, types, None, True), arm(p, types, None, True))


def select(p):
    p.select(p.condition(), *handles(p, [p.random.choice(p.handle_types)] * 2))


def write(p):
    """Changes a cell, which must show through all its handles and no others."""
    p.store(p.integer(), p.handle(), p.index_below(2))


def pass_through_call(p):
    """Has a callee return one of two cells, or the address of one."""
    name, type = p.name("@choose"), p.random.choice([CELL, *p.handle_types])
    with p.block("i1", CELL, CELL, isolated=True) as body:
        chosen = p.select(*body.arguments) if p.chance(0.5) else body.arguments[1]
        p.terminate("return", [p.address(chosen) if type == ADDRESS else chosen])
    p.define(name, body, private=p.chance(0.5))
    p.call(name, [p.condition(), p.handle(), p.handle()], [type], body)


def needs_table(rule):
    """Has each allocation scope begin with a table, which is full so that any slot may be read."""
    def prepare(p):
        type = p.random.choice(p.handle_types)
        table, first = p.alloca(table_type(type), SLOTS), p.handle(type)
        p.tables[table] = type
        for slot in range(SLOTS):
            p.store(first, table, p.constant(slot))
    rule.prepare = prepare
    return rule


@needs_table
def keep_in_table(p):
    table = p.random.choice(p.own_tables())
    handle = p.handle(p.tables[table])
    if p.chance(0.4):
        p.observe(p.read(p.load(table, p.index_below(SLOTS), handle.type)))
    p.store(handle, table, p.index_below(SLOTS))


@needs_table
def keep_by_call(p):
    table, name = p.random.choice(p.own_tables()), p.name("@keep")
    with p.block(CELL, table.type, "index", isolated=True) as body:
        cell, *place = body.arguments
        p.store(p.address(cell) if p.tables[table] == ADDRESS else cell, *place)
        p.terminate("return")
    p.define(name, body, private=p.chance(0.5))
    p.call(name, [p.handle(), table, p.index_below(SLOTS)], [], body)


LOOPS = [scf_for, scf_for, scf_for, scf_while, cf_loop]
RULES = [scf_if, index_switch, execute_region, cf_diamond, select, write, write, pass_through_call,
         keep_in_table, keep_in_table, keep_by_call]
