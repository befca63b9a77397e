"""`linalg.generic` on tensors, evaluated as the loop nest that defines it."""

from .values import commas, points, typed, types_of


class Map:
    """An indexing map. Each result is (loop, scale, offset), or just a loop."""

    def __init__(self, *results):
        self.results = [(r, 1, 0) if isinstance(r, int) else r for r in results]

    def __call__(self, point):
        return tuple(point[loop] * scale + offset for loop, scale, offset in self.results)

    def spelled(self, loops):
        results = (f"d{loop}" if (scale, offset) == (1, 0) else f"d{loop} * {scale} + {offset}"
                   for loop, scale, offset in self.results)
        return f"affine_map<({commas(f'd{i}' for i in range(loops))}) -> ({commas(results)})>"


def index(builder, loop):
    return builder.op(f"linalg.index {loop} : index", "index", lambda f: f["point"][loop])


def evaluate(f, ins, outs, body):
    """Returns the results of a structured op, given its operands as (tensor, map) pairs."""
    trips = {}
    for tensor, at in ins + outs:
        for (loop, scale, offset), size in zip(at.results, f[tensor].shape):
            if (scale, offset) == (1, 0):
                trips[loop] = size
    changes = [{} for _ in outs]
    for point in points(trips[loop] for loop in sorted(trips)):
        f["point"] = point
        old = [new.get(at(point), f[out][at(point)]) for new, (out, at) in zip(changes, outs)]
        results = body(f, *(f[tensor][at(point)] for tensor, at in ins), *old)
        for new, (_, at), result in zip(changes, outs, results):
            new[at(point)] = result
    return [f[out].updated(new) for new, (out, _) in zip(changes, outs)]


def generic(builder, ins, outs, iterators, body):
    maps = commas(at.spelled(len(iterators)) for _, at in ins + outs)
    kinds = commas(f'"{kind}"' for kind in iterators)
    inputs, outputs = ([tensor for tensor, _ in pairs] for pairs in (ins, outs))
    return builder.ops(
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        + (f" ins({typed(inputs)})" if ins else "")
        + f" outs({typed(outputs)}) {body.region(labelled=True)} -> ({commas(types_of(outputs))})",
        types_of(outputs), lambda f: evaluate(f, ins, outs, body))
