"""How each kernel in kernels/ is launched, and what NumPy says that it computes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Random:
    shape: Shape
    seed: int = 0
    dtype: str = "float32"

    def path(self, folder: Path) -> Path:
        return folder / f"{joined(self.shape, 'x')}-{self.dtype}-{self.seed}.npy"

    def write(self, folder: Path) -> None:
        data = np.random.default_rng(self.seed).random(self.shape, dtype=np.float32)
        data *= 2
        data -= 1
        if self.dtype == "int8":
            data = np.floor(128 * data)
        np.save(self.path(folder), data.astype(self.dtype, copy=False))


@dataclass(frozen=True)
class Launch:
    """The last input holds the result. An input that is a shape stands for zeros."""

    grid: Shape
    block: Shape
    inputs: Sequence[float | Random | Shape]
    # From the indices of some rows and the random inputs, those rows of the result in float64.
    reference: Callable[..., np.ndarray]
    atol: float
    defines: Sequence[str] = ()

    @property
    def arrays(self) -> list[Random]:
        return [value for value in self.inputs if isinstance(value, Random)]

    def values(self, folder: Path) -> list[str]:
        def spell(value: float | Random | Shape) -> str:
            if isinstance(value, Random):
                return f"@{value.path(folder)}"
            return f"{joined(value, 'x')}xf32=0" if isinstance(value, tuple) else str(value)

        return [spell(value) for value in self.inputs]


def joined(shape: Shape, separator: str = ",") -> str:
    return separator.join(map(str, shape))


def cover(n: int, width: int, height: int) -> Shape:
    """The grid whose tiles cover a square matrix."""
    return (-(-n // width), -(-n // height), 1)


def wide(array: np.ndarray) -> np.ndarray:
    return array.astype(np.float64)


def product(rows: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return wide(a[rows]) @ wide(b)


def elementwise(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return 3.5 * wide(x[rows]) + y[rows]

    inputs = (3.5, Random((n,)), Random((n,), 1), (n,))
    return Launch((-(-n // 256), 1, 1), (256, 1, 1), inputs, reference, 1e-6)


def transpose(n: int) -> Launch:
    inputs = (Random((n, n)), (n, n))
    return Launch(cover(n, 32, 32), (32, 8, 1), inputs, lambda rows, x: wide(x.T[rows]), 0)


def stencil(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        own = wide(x[rows])
        around = wide(x[rows - 1]) + x[(rows + 1) % n] + np.roll(own, 1, 1) + np.roll(own, -1, 1)
        result = 0.6 * own + 0.1 * around
        result[:, [0, -1]] = result[(rows == 0) | (rows == n - 1)] = 0
        return result

    return Launch(cover(n, 32, 8), (32, 8, 1), (Random((n, n)), (n, n)), reference, 1e-6)


def reduction(n: int) -> Launch:
    # Eight blocks fill each of an H100's 132 multiprocessors.
    blocks, threads = 8 * 132, 256

    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        starts = [range(row * threads, n, blocks * threads) for row in rows]
        return np.array([sum(wide(x[i:i + threads]).sum() for i in row) for row in starts])

    return Launch((blocks, 1, 1), (threads, 1, 1), (Random((n,)), (blocks,)), reference, 1e-3)


def softmax(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        powers = np.exp(wide(x[rows]))
        return powers / powers.sum(axis=1, keepdims=True)

    return Launch((n, 1, 1), (256, 1, 1), (Random((n, n)), (n, n)), reference, 0)


def matmul_naive(n: int) -> Launch:
    def reference(rows: np.ndarray, a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
        return c[rows] + product(rows, a, b)

    inputs = [Random((n, n), seed) for seed in range(3)]
    return Launch(cover(n, 32, 8), (32, 8, 1), inputs, reference, 1e-3)


def matmul_tiled(n: int) -> Launch:
    inputs = (Random((n, n)), Random((n, n), 1), (n, n))
    return Launch(cover(n, 16, 16), (16, 16, 1), inputs, product, 1e-3)


def matmul_tensor_core(n: int) -> Launch:
    inputs = (Random((n, n), 0, "float16"), Random((n, n), 1, "float16"), (n, n))
    return Launch(cover(n, 64, 64), (64, 2, 1), inputs, product, 1e-2, ["-D", f"N={n}"])


def gelu(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        own = wide(x[rows])
        return own / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (own + 0.044715 * own**3)))

    return Launch((-(-n // 256), 1, 1), (256, 1, 1), (Random((n,)), (n,)), reference, 1e-6)


def convolution(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return np.sum([wide(x[rows + u, v:v + n]) * weights[u, v] for u, v in np.ndindex(3, 3)], 0)

    inputs = (Random((n + 2, n + 2)), Random((3, 3)), (n, n))
    return Launch(cover(n, 32, 8), (32, 8, 1), inputs, reference, 1e-5)


def rms_norm(rows: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray, gains: np.ndarray) -> np.ndarray:
        own = wide(x[rows])
        return own / np.sqrt((own**2).mean(axis=1, keepdims=True)) * gains

    inputs = (Random((rows, 1024)), Random((1024,)), (rows, 1024))
    return Launch((1, -(-rows // 8), 1), (32, 8, 1), inputs, reference, 1e-6)


def int4_matvec(n: int) -> Launch:
    def reference(rows: np.ndarray, packed: np.ndarray, x: np.ndarray) -> np.ndarray:
        return wide(packed[rows] << 4 >> 4) @ x[::2] + wide(packed[rows] >> 4) @ x[1::2]

    inputs = (Random((n, n // 2), 0, "int8"), Random((n,), 0, "float16"), (n,))
    return Launch((1, -(-n // 8), 1), (32, 8, 1), inputs, reference, 1e-2)


def max_pool(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        return wide(x.reshape(n, 2, n, 2)[rows]).max(axis=(1, 3))

    return Launch(cover(n, 32, 8), (32, 8, 1), (Random((2 * n, 2 * n)), (n, n)), reference, 0)


def scale_and_shift(channels: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.maximum(wide(x[rows]) * a[rows, None] + b[rows, None], 0)

    shape = (channels, 224 * 224)
    inputs = (Random(shape, 0, "float16"), Random((channels,), 1), Random((channels,), 2), shape)
    return Launch((shape[1] // 256, channels, 1), (256, 1, 1), inputs, reference, 1e-6)


def scan(blocks: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        return wide(x[rows]).cumsum(axis=1)

    inputs = (Random((blocks, 256)), (blocks, 256))
    return Launch((blocks, 1, 1), (256, 1, 1), inputs, reference, 1e-4)


def n_body(n: int) -> Launch:
    def reference(rows: np.ndarray, bodies: np.ndarray) -> np.ndarray:
        differences = wide(bodies[rows, None, :3]) - bodies[:, :3]
        return (bodies[:, 3] / np.sqrt(0.25 + (differences**2).sum(axis=2))).sum(axis=1)

    return Launch((-(-n // 128), 1, 1), (128, 1, 1), (Random((n, 4)), (n,)), reference, 1e-2)


def swiglu(n: int) -> Launch:
    def reference(rows: np.ndarray, x: np.ndarray) -> np.ndarray:
        gates, values = np.hsplit(wide(x[rows]), 2)
        return gates / (1 + np.exp(-gates)) * values

    return Launch((-(-n // 256), n, 1), (256, 1, 1), (Random((n, 2 * n)), (n, n)), reference, 1e-6)


def upsample(n: int) -> Launch:
    def reference(rows: np.ndarray, small: np.ndarray, skip: np.ndarray) -> np.ndarray:
        return wide(small[rows // 2]).repeat(2, axis=1) + skip[rows]

    inputs = (Random((n // 2, n // 2)), Random((n, n)), (n, n))
    return Launch(cover(n, 32, 8), (32, 8, 1), inputs, reference, 1e-6)


def column_sums(rows: int) -> Launch:
    def reference(columns: np.ndarray, x: np.ndarray) -> np.ndarray:
        return wide(x[:, columns]).sum(axis=0)

    return Launch((256, 1, 1), (256, 1, 1), (Random((rows, 65536)), (65536,)), reference, 1e-3)


def lookup(n: int) -> Launch:
    def reference(rows: np.ndarray, tokens: np.ndarray, table: np.ndarray) -> np.ndarray:
        return wide(table[tokens[rows].astype(np.uint8)])

    inputs = (Random((n,), 0, "int8"), Random((256, 4096)), (n, 4096))
    return Launch((n, 1, 1), (256, 1, 1), inputs, reference, 0)


def matvec(n: int) -> Launch:
    inputs = (Random((n, n)), Random((n,)), (n,))
    return Launch((1, -(-n // 8), 1), (32, 8, 1), inputs, product, 1e-3)


@dataclass(frozen=True)
class Kernel:
    name: str
    launch: Callable[[int], Launch]
    # On an H100, the first size is meant to take over 100 microseconds, and the second over 20.
    full: int
    small: int


KERNELS = [
    Kernel("elementwise", elementwise, 26 << 20, 5 << 20),
    Kernel("transpose", transpose, 6144, 2816),
    Kernel("stencil", stencil, 6144, 2816),
    Kernel("reduction", reduction, 76 << 20, 14 << 20),
    Kernel("softmax", softmax, 6144, 2816),
    Kernel("matmul-naive", matmul_naive, 1536, 384),
    Kernel("matmul-tiled", matmul_tiled, 2048, 448),
    Kernel("matmul-tensor-core", matmul_tensor_core, 2048, 768),
    Kernel("gelu", gelu, 36 << 20, 7 << 20),
    Kernel("convolution", convolution, 6144, 2816),
    Kernel("rms-norm", rms_norm, 36864, 7168),
    Kernel("int4-matvec", int4_matvec, 20480, 9216),
    Kernel("max-pool", max_pool, 4096, 2048),
    Kernel("scale-and-shift", scale_and_shift, 768, 160),
    Kernel("scan", scan, 144 << 10, 28 << 10),
    Kernel("n-body", n_body, 33792, 2048),
    Kernel("column-sums", column_sums, 1024, 192),
    # These were written once the compiler's tuning had ended.
    Kernel("swiglu", swiglu, 5632, 2560),
    Kernel("upsample", upsample, 6144, 2816),
    Kernel("lookup", lookup, 20480, 4096),
    Kernel("matvec", matvec, 9216, 4096),
]
