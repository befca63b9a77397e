"""Steps through memory: masked and unaligned accesses, gathers and scatters."""

from closures.builder import Value, names
from closures.memrefs import View

from .memory import load_vector, run_from, store_vector
from .scope import Scope, define_global
from .values import Type


def local(scope: Scope, element: str, rows: int, columns: int) -> Value:
    """Returns a matrix that the trip or the thread may change."""
    b = scope.b
    m = b.allocate("memref.alloca", element, [rows, columns])
    store_vector(b, scope.source(Type(element, (rows * columns,))), b.collapse(m), [b.constant(0)])
    return m


def round_trip(scope: Scope, x: Value) -> Value | None:
    """Stores the value over part of a buffer, and loads another part."""
    if x.type.lanes > 24:
        return None
    b, x = scope.b, scope.b.flatten(x)
    type, lanes = x.type, x.type.lanes
    m, zero = local(scope, type.element, 1, lanes + 3), b.constant(0)
    to, at = [zero, scope.index(4)], [zero, scope.index(4)]
    if b.chance(0.7):
        store_vector(b, x, m, to)
    else:
        written = scope.source(type.of("i1"))

        def store() -> None:
            for point, on, number in zip(run_from(to, lanes), written.now, x.now):
                if on:
                    m.now[point] = number
        b.effect(f"vector.maskedstore {m}[{names(to)}], {written}, {x}"
                 f" : {m.type}, {written.type}, {type}", store)
    if b.chance(0.6):
        return load_vector(b, m, at, lanes)
    if b.chance(0.5):
        padding, longer = scope.source(type.shaped()), type.shaped(lanes + 2)
        return b.op(f"vector.transfer_read {m}[{names(at)}], {padding} : {m.type}, {longer}",
                    longer, lambda: [m.now[point] if point[1] < lanes + 3 else padding.now[0]
                                     for point in run_from(at, lanes + 2)])
    mask = scope.source(type.of("i1"))
    return b.op(f"vector.maskedload {m}[{names(at)}], {mask}, {x}"
                f" : {m.type}, {mask.type}, {type} into {type}", type,
                lambda: [m.now[point] if on else number
                         for point, on, number in zip(run_from(at, lanes), mask.now, x.now)])


def draw_indices(scope: Scope, shape: tuple[int, ...], choices: range, distinct: bool) -> Value:
    # An index is signed, so it needs one bit more than its size.
    type = Type(scope.rng.choice([f"i{n}" for n in (4, 8, 8, 16, 32, 32, 64)
                                  if choices[-1] < 1 << n - 1]), shape)

    def draw_row() -> list[int]:
        rng, count = scope.rng, type.lanes
        return rng.sample(choices, count) if distinct else rng.choices(choices, k=count)
    return scope.source(type, lambda count: [
        index for _ in range(count // type.lanes) for index in draw_row()])


def gather(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape or x.type.lanes > 16:
        return None
    b, rng, type = scope.b, scope.rng, x.type
    rows, columns = rng.randint(2, 4), rng.randint(2, 6)
    whole = type.shaped(2 * rows + 1, columns + rng.choice([1, 2, 3]))
    numbers = b.draw_numbers(whole, whole.lanes)
    corner, steps = [rng.randrange(2), rng.randrange(2)], [rng.choice([1, 1, 2]), 1]
    window = View(numbers, (rows, columns), (steps[0] * whole.shape[1], 1),
                  corner[0] * whole.shape[1] + corner[1])
    table = [numbers[position] for position in window.positions()]

    if b.chance(0.4):
        # As the vectorizer has it, an index into a tensor runs on into the following rows.
        tensor = f"tensor<{whole.dimensions}>"
        base_type = f"tensor<{type.shaped(rows, columns).dimensions}>"
        with scope.on_host():
            constant = b.known(f"arith.constant {whole.literal(numbers)} : {tensor}", tensor, None)
        base = b.known(f"tensor.extract_slice {constant}{corner} {[rows, columns]} {steps}"
                       f" : {tensor} to {base_type}", base_type, None)
        row, column, choices = b.constant(0), b.constant(0), range(rows * columns)
    else:
        with scope.on_host():
            base = define_global(b, whole, numbers, b.chance(0.5))
        base = b.subview(base, corner, [rows, columns], steps)
        row, column, choices = scope.index(rows), scope.index(2), range(columns - 1)
    indices, mask = draw_indices(scope, type.shape, choices, False), scope.source(type.of("i1"))
    return b.lanewise(
        f"vector.gather {base}[{row}, {column}] [{indices}], {mask}, {x}"
        f" : {base.type}, {indices.type}, {mask.type}, {type} into {type}", type,
        lambda i, on, old: table[row.now * columns + column.now + i] if on else old,
        indices, mask, x)


def scatter(scope: Scope, x: Value) -> Value | None:
    if not x.type.shape or x.type.lanes > 8:
        return None
    b, type, columns = scope.b, x.type, x.type.lanes + 2
    m = local(scope, type.element, 3, columns + 1)
    base = m if b.chance(0.3) else b.subview(m, [0, scope.rng.randrange(2)], [2, columns],
                                             [scope.rng.choice([1, 2]), 1])
    row, column = scope.index(2), scope.index(2)
    indices = draw_indices(scope, type.shape, range(columns - 1), True)
    mask = scope.source(type.of("i1"))

    def run() -> None:
        for index, on, number in zip(indices.now, mask.now, x.now):
            if on:
                base.now[row.now, column.now + index] = number
    b.effect(f"vector.scatter {base}[{row}, {column}] [{indices}], {mask}, {x}"
             f" : {base.type}, {indices.type}, {mask.type}, {type}", run)
    return load_vector(b, b.collapse(m), [b.constant(0)], 3 * (columns + 1))
