"""The launches on which analysis_accuracy.py compares `analyze` with Nsight Compute."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from measure import HERE

OWN = HERE / "analysis"
KERNELS = HERE / "kernels"
EXAMPLES = HERE.parent.parent / "examples"


@dataclass(frozen=True)
class Case:
    """A program with one launch. `edit` is a text of the file, and what replaces it."""

    name: str
    file: Path
    options: str
    edit: tuple[str, str] | None = None

    @property
    def source(self) -> str:
        text = self.file.read_text()
        return text.replace(*self.edit) if self.edit else text

    def arguments(self, folder: Path) -> list[str]:
        """Writes the source into `folder`, and returns its path and the options."""
        path = folder / f"{self.name}.mlir"
        path.write_text(self.source)
        return [str(path), *shlex.split(self.options)]


# The cases that are known to miss, and why.
MISSES = {
    "histogram-staged-f32": "other warps make a warp retry its swaps, as their timing has it",
    "scan-tree": "ptxas gives the line of one load to its neighbour",
}


def launch(grid: int | str, block: int | str, *shapes: str, **parameters: int | str) -> str:
    words = ["--grid", str(grid), "--block", str(block)]
    words += [word for shape in shapes for word in ("--input", f"{shape}=random")]
    words += [word for name, value in parameters.items() for word in ("-D", f"{name}={value}")]
    return shlex.join(words)


def transpose(name: str, element: str, row: int, swizzle: int = 0) -> Case:
    options = launch("4,4", "32,8", TYPE=element, ROW=row, SWIZZLE=swizzle)
    return Case(f"transpose-{name}", OWN / "transpose.mlir", options)


def tree_sum(kernel: str) -> Case:
    options = f"--kernel {kernel} " + launch(8, 256, "2048xf32", "8xf32")
    return Case(f"sum-{kernel}", OWN / "tree-sums.mlir", options)


def histogram(kernel: str, grid: int, element: str, kind: str) -> Case:
    shapes = "4096xi8", f"4096x{element}", f"128x{element}"
    options = f"--kernel {kernel} " + launch(grid, 128, *shapes, TYPE=element, KIND=kind)
    return Case(f"histogram-{kernel}-{element}", OWN / "histogram.mlir", options)


def sliced(name: str, element: str, stride: int, offset: int) -> Case:
    shapes = f"8192x{element}", f"1024x{element}"
    options = launch(4, 256, *shapes, TYPE=element, STRIDE=stride, OFFSET=offset)
    return Case(f"slice-{name}", OWN / "slice.mlir", options)


def exchange(name: str, size: int, slot: str, lanes: int = 32) -> Case:
    element, width = (f"i{8 * size}", 1) if size < 4 else ("f32", size // 4)
    options = launch(4, 128, TYPE=element, WIDTH=width, BYTES=size, SLOT=slot, LANES=lanes)
    return Case(f"exchange-{8 * size}-{name}", OWN / "exchange.mlir", options)


def fragments(operand: str, result: str, depth: int, row: int) -> Case:
    stored = operand.removeprefix("s")
    options = launch("2,2", 128, IN=operand, STORED=stored, OUT=result, DEPTH=depth, ROW=row)
    return Case(f"wmma-{operand}-{result}-{row}", OWN / "fragments.mlir", options)


def async_copies(width: int, row: int) -> Case:
    options = launch(4, 128, WIDTH=width, ROW=row)
    return Case(f"async-{4 * width}-bytes", OWN / "async-copies.mlir", options)


ATTENTION = "-e attention -D HEADS=2 -D LENGTH=128"
CASES = [
    transpose("plain", "f32", 32),
    transpose("padded", "f32", 33),
    transpose("swizzled", "f32", 32, swizzle=31),
    transpose("f16", "f16", 32, swizzle=6),
    transpose("f64", "f64", 34),
    Case("matmul-naive", EXAMPLES / "matmul/naive.mlir", launch("4,4", "16,16", N=64)),
    Case("matmul-tiled", EXAMPLES / "matmul/tiled.mlir", launch("4,4", "16,16", N=64, TILE=16)),
    Case("matmul-registers", EXAMPLES / "matmul/registers.mlir",
         launch("2,2", "16,16", N=128, TILE=64, WORK=4, DEPTH=16)),
    Case("matmul-registers-8", EXAMPLES / "matmul/registers.mlir",
         launch("1,1", "16,16", N=128, TILE=128, WORK=8, DEPTH=8)),
    Case("matmul-ragged", KERNELS / "matmul-tiled.mlir",
         launch("4,3", "16,16", "40x70xf32", "70x50xf32", "40x50xf32")),
    tree_sum("interleaved"),
    tree_sum("strided"),
    tree_sum("sequential"),
    Case("sum-shuffles", KERNELS / "reduction.mlir", launch(4, 256, "10000xf32", "4xf32")),
    Case("scan-tree", OWN / "tree-scan.mlir", launch(4, 256, "4x512xi32", "4x512xi32")),
    Case("scan-shuffles", KERNELS / "scan.mlir", launch(4, 256, "4x256xf32", "4x256xf32")),
    Case("stencil", KERNELS / "stencil.mlir", launch("4,8", "32,8", "60x100xf32", "60x100xf32")),
    Case("stencil-halo", OWN / "halo.mlir", launch("4,4", "16,16")),
    Case("convolution", KERNELS / "convolution.mlir",
         launch("2,8", "32,8", "66x66xf32", "3x3xf32", "64x64xf32")),
    Case("n-body", KERNELS / "n-body.mlir", launch(2, 128, "200x4xf32", "200xf32")),
    Case("int4-matvec", KERNELS / "int4-matvec.mlir",
         launch("1,4", "32,8", "32x1024xi8", "2048xf16", "32xf32")),
    histogram("direct", 32, "i32", "addi"),
    histogram("staged", 4, "i32", "addi"),
    histogram("staged", 4, "f32", "addf"),
    Case("sparse-rows", OWN / "gathers.mlir", "--kernel sparse_rows "
         + launch(4, 128, "512xi32", "512x16xi32", "512x16xf32", "640xf32", "512xf32")),
    Case("decode", OWN / "gathers.mlir",
         "--kernel decode " + launch(16, 128, "2048xi8", "128xf32", "2048xf32")),
    Case("array-of-structures", OWN / "particles.mlir", launch(4, 256, LAYOUT="strided<[6, 1]>")),
    Case("structure-of-arrays", OWN / "particles.mlir",
         launch(4, 256, LAYOUT="strided<[1, 1024]>")),
    sliced("misaligned", "f32", 1, 3),
    sliced("strided", "f64", 3, 0),
    sliced("bytes", "i8", 2, 5),
    exchange("strided", 1, "t * 5"),
    exchange("strided", 2, "t * 4"),
    exchange("pairs", 8, "t floordiv 2"),
    exchange("halves", 8, "t mod 16"),
    exchange("partial", 8, "t * 2", lanes=12),
    exchange("uniform", 16, "t floordiv 32"),
    exchange("quads", 16, "t floordiv 4"),
    exchange("partial", 16, "t * 4", lanes=20),
    Case("masked", OWN / "masked.mlir", launch(8, 64, "8x203xf32", "8x203xf32")),
    Case("wmma-global", KERNELS / "matmul-tensor-core.mlir", launch("2,2", "64,2", N=128)),
    fragments("f16", "f32", 16, 64),
    fragments("f16", "f16", 16, 72),
    fragments("f32", "f32", 8, 64),
    fragments("si8", "i32", 16, 80),
    *(Case(f"matrix-moves-{row}", OWN / "matrix-moves.mlir",
           launch(2, 128, "2x64x64xf16", "2x64x64xf16", ROW=row)) for row in (64, 72)),
    async_copies(1, 17),
    async_copies(2, 18),
    async_copies(4, 16),
    Case("attention-72", EXAMPLES / "flash-attention.mlir", ATTENTION),
    Case("attention-64", EXAMPLES / "flash-attention.mlir", ATTENTION, ("64x72xf16", "64x64xf16")),
    Case("wgmma", EXAMPLES / "hopper-matmul.mlir",
         "-e matmul -D M=128 -D N=256 -D K=320 -D STAGES=3"),
    Case("wgmma-specialized", EXAMPLES / "warp-specialized-matmul.mlir",
         "-e matmul -D M=256 -D N=128 -D K=448 -D STAGES=3"),

    # These were written after the model was fixed.
    Case("bitonic-sort", OWN / "bitonic-sort.mlir", launch(4, 256, "4x512xi32")),
    Case("walsh", OWN / "walsh.mlir", launch(8, 128, "8x512xf32")),
    Case("planes", OWN / "planes.mlir", launch("2,5", "32,4", "40x110x3xi8", "3x20x55xf16")),
    Case("scatter", OWN / "scatter.mlir", launch("1,16", "8,16")),
    Case("row-norms", OWN / "row-norms.mlir", launch(4, 64)),
    Case("manual-fragments", OWN / "manual-fragments.mlir", launch(1, 128, ROW=80)),
    Case("search", OWN / "search.mlir", launch(4, 256, "1024xf32", "1024xf32", "1024xi32")),
]
