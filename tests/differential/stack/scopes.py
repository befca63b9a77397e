"""Rules for the ops that end the lives of the cells made in them, and for tasks."""

from staging.values import types_of

from .program import CELL, SLOTS


def nested_body(p, **context):
    """Fills a nested allocation scope, at the cost of several statements."""
    p.budget -= 2
    with p.within(**{"depth": p.context.depth + 1, "branches": False, **context}):
        p.body()


def alloca_scope(p):
    with p.block() as body:
        nested_body(p)
        p.terminate("memref.alloca_scope.return")
    p.effect(f"memref.alloca_scope {body.region()}", body)


def affine_for(p):
    with p.block("index") as body:
        nested_body(p)
    p.affine_for(2, [], body)


def function(p):
    name, trace = p.name("@work"), p.context.trace or ()
    with p.block(CELL, *types_of(trace), isolated=True) as body:
        nested_body(p, branches=True, first_visible=0, trace=tuple(body.arguments[1:]))
        p.terminate("return")
    p.define(name, body, private=p.chance(0.5))
    p.call(name, [p.handle(), *trace], [], body)


def tasks(p):
    """Each trip hands a cell to a task. A gate holds the tasks back until the loop is over."""
    if p.context.trace:
        return
    count, token = p.constant(SLOTS), "!async.token"
    out = p.alloca(f"memref<{SLOTS}xi32>", SLOTS)
    gate = p.op(f"async.runtime.create : {token}", token, lambda f: None)
    group = p.op(f"async.create_group {count} : !async.group", "!async.group", lambda f: None)
    with p.block("index") as body:
        cell = p.cell()
        with p.block() as task:
            p.store(p.read(cell), out, body.arguments[0])
            p.terminate("async.yield")
        done = p.op(f"async.execute [{gate}] {task.region()}", token, task)
        p.op(f"async.add_to_group {done}, {group} : {token}", "index", lambda f: None)
    p.scf_for(count, [], body)
    p.effect(f"async.runtime.set_available {gate} : {token}")
    p.effect(f"async.await_all {group}")
    for slot in range(SLOTS):
        p.print(p.load(out, p.constant(slot), "i32"))


def threads(p, branches, spell):
    """Adds a parallel op, each of whose threads has its own cells and its own trace."""
    # Not two, for the traces would then pass for a cell.
    count = p.random.choice([1, 3, 5])
    type = f"memref<{count}xi32>"
    traces = p.op(f"memref.alloc() : {type}", type, lambda f: [None] * count)
    with p.block("index") as body:
        trace = (traces, body.arguments[0])
        p.store(p.constant(0, "i32"), *trace)
        with p.within(branches=branches, first_visible=len(p.blocks) - 1, trace=trace):
            p.body()
    p.effect(spell(count, body), lambda f: [body(f, thread) for thread in range(count)])
    for thread in range(count):
        p.print(p.load(traces, p.constant(thread), "i32"))
    p.effect(f"memref.dealloc {traces} : {type}")


def launch(p):
    def spell(count, body):
        body.lines.append("gpu.terminator")
        return f"gpu.launch {p.launch_sizes(p.constant(count), body.arguments[0])} {body.region()}"
    threads(p, True, spell)


def parallel(p):
    def spell(count, body):
        thread = body.arguments[0]
        if p.chance(0.3):
            return f"scf.forall ({thread}) in ({count}) {body.region()}"
        return (f"scf.parallel ({thread}) = ({p.constant(0)}) to ({p.constant(count)})"
                f" step ({p.constant(1)}) {body.region()}")
    threads(p, False, spell)


RULES = [alloca_scope, affine_for, function, tasks, tasks]
