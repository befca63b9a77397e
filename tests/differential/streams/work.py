"""What the ops of a stream compute."""

from closures.builder import Value
from closures.kernels import KernelBuilder

# The elements of each operand, which is also the number of a kernel's threads.
SIZE = 16
MODULUS = 1_000_000_007


def delay(b: KernelBuilder, seed: Value, trips: Value) -> Value:
    """Multiplies modulo a prime, trip by trip. The evaluator takes the power at once."""
    zero, one = b.constant(0), b.constant(1)
    factor, modulus = b.constant(48271, "i64"), b.constant(MODULUS, "i64")
    i, x, product, next = (b.fresh("%v") for _ in range(4))
    return b.op(f"""scf.for {i} = {zero} to {trips} step {one} iter_args({x} = {seed}) -> (i64) {{
  {product} = arith.muli {x}, {factor} : i64
  {next} = arith.remui {product}, {modulus} : i64
  scf.yield {next} : i64
}}""", "i64", lambda: seed.now * pow(factor.now, trips.now, MODULUS) % MODULUS)


def combine(b: KernelBuilder, threads: int, target: Value, source: Value, trips: Value) -> None:
    """Updates `target`. Both buffers are used after the delay, which gives the source's index."""
    i = b.global_id(threads)
    late = delay(b, b.binary("addi", b.cast(i, "i64"), 1), trips)
    x = b.load(source, [b.binary("remui", b.cast(late, "index"), SIZE)])
    b.store(b.mix(b.load(target, [i]), b.binary("addi", x, b.cast(late, "i32"))), target, [i])


def memset(b: KernelBuilder, m: Value, order: str) -> Value:
    x = b.constant(b.rng.choice([0, -1, b.rng.getrandbits(32), b.rng.getrandbits(32)]), "i32")

    def run() -> None:
        for position in m.now.positions():
            m.now.cells[position] = x.now
    return b.issue("gpu.memset", order, f"{m}, {x} : {m.type}, i32", run)
