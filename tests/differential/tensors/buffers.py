"""Rules that hand a tensor's buffer to something that reads it later.

The read is deferred to the end of the block, after other tensors have come and gone.
"""

from staging.values import commas, points


def on_host(rule):
    """Keeps a rule out of parallel loops, for it prints."""
    return lambda p: p.context.parallel or rule(p)


def to_buffer(p, tensor):
    type = tensor.type.spelled("memref")
    buffer = p.op(f"bufferization.to_buffer {tensor} read_only : {tensor.type} to {type}", type,
                  lambda f: f[tensor])
    if p.chance(0.5) and tensor in p.blocks[-1].values:
        p.blocks[-1].values.remove(tensor)
    return buffer


def load(p, buffer, indices):
    return p.op(f"memref.load {buffer}[{commas(indices)}] : {buffer.type}", p.element,
                lambda f: f[buffer][f.all(indices)])


def some_buffer(p):
    """Returns the buffer of a tensor, and indices into it."""
    tensor = p.source(p.type(p.random.choice(p.shapes))) if p.chance(0.5) else p.static_tensor()
    return to_buffer(p, tensor), p.indices(tensor)


@on_host
def load_late(p):
    buffer, indices = some_buffer(p)
    p.defer(lambda: p.print(load(p, buffer, indices)))


@on_host
def take_address(p):
    buffer, _ = some_buffer(p)
    name = p.name("@address")
    p.definitions[name] = f"""func.func {name}(%m: {buffer.type}) -> !llvm.ptr {{
  %index = memref.extract_aligned_pointer_as_index %m : {buffer.type} -> index
  %integer = arith.index_cast %index : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  return %pointer : !llvm.ptr
}}"""
    pointer, = p.call(name, [buffer], ["!llvm.ptr"], lambda f, array: [array])
    p.defer(lambda: p.print(p.op(f"llvm.load {pointer} : !llvm.ptr -> {p.element}", p.element,
                                 lambda f: f[pointer][next(points(f[pointer].shape))])))


@on_host
def keep_in_table(p):
    buffer, indices = some_buffer(p)
    table = p.op(f"memref.alloca() : memref<{buffer.type}>", f"memref<{buffer.type}>",
                 lambda f: [])
    p.effect(f"memref.store {buffer}, {table}[] : {table.type}",
             lambda f: f[table].append(f[buffer]))

    def read():
        kept = p.op(f"memref.load {table}[] : {table.type}", buffer.type, lambda f: f[table][0])
        p.print(load(p, kept, indices))
    p.defer(read)


def global_table(p, type):
    p.definitions["@kept"] = f'memref.global "private" @kept : memref<{type}> = uninitialized'
    return p.op(f"memref.get_global @kept : memref<{type}>", f"memref<{type}>", lambda f: None)


@on_host
def keep_in_global(p):
    """Has a callee keep the buffer, which then outlives its loop trip and its function."""
    buffer = to_buffer(p, p.of_type(p.type(p.shapes[0])))
    with p.block(buffer.type, isolated=True) as body:
        kept, table = body.arguments[0], global_table(p, buffer.type)
        p.effect(f"memref.store {kept}, {table}[] : {table.type}",
                 lambda f: setattr(p, "kept", f[kept]))
        p.terminate("return")
    p.define("@keep", body)
    p.call("@keep", [buffer], [], body)


def read_global_last(p):
    keep_in_global(p)

    def read():
        type = p.type(p.shapes[0]).spelled("memref")
        table = global_table(p, type)
        kept = p.op(f"memref.load {table}[] : {table.type}", type, lambda f: p.kept)
        p.print(load(p, kept, [p.index_below(size) for size in p.shapes[0]]))
    p.defer(read)


@on_host
def read_in_launch(p):
    buffer, indices = some_buffer(p)
    type, one = f"memref<{p.element}>", p.constant(1)
    out = p.op(f"gpu.alloc host_shared () : {type}", type, lambda f: {})
    with p.block() as kernel:
        value = load(p, buffer, indices)
        p.effect(f"memref.store {value}, {out}[] : {type}", lambda f: f[out].update({(): f[value]}))
        p.terminate("gpu.terminator")
    stream = p.op("gpu.wait async", "!gpu.async.token", lambda f: None)
    token = p.op(f"gpu.launch async [{stream}] {p.launch_sizes(one)} {kernel.region()}",
                 stream.type, kernel)

    def read():
        p.effect(f"gpu.wait [{token}]")
        p.print(load(p, out, []))
    p.defer(read)


@on_host
def read_in_task(p):
    buffer, indices = some_buffer(p)
    with p.block() as task:
        p.terminate("async.yield", [load(p, buffer, indices)])
    type = f"!async.value<{p.element}>"
    _, future = p.ops(f"async.execute -> {type} {task.region()}", ["!async.token", type],
                      lambda f: [None, *task(f)])
    p.defer(lambda: p.print(p.op(f"async.await {future} : {type}", p.element,
                                 lambda f: f[future])))


RULES = [load_late, take_address, keep_in_table, keep_in_global, read_in_launch, read_in_task]
