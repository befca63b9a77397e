"""Writes a program that prints two elements of each of its large constants, and CHECK lines.

The argument is added to the values.
"""

import struct
import sys

COUNT = 5000
SHIFT = int(sys.argv[1])
NUMBERS = [(i * i + SHIFT) % 101 for i in range(COUNT)]
# Two of these differ only far from their start.
LATE = [0] * (COUNT - 1)


def as_hex(code: str, numbers: list[int]) -> str:
    return f'"0x{struct.pack(f"<{len(numbers)}{code}", *numbers).hex()}"'


CONSTANTS = [
    ("f32", as_hex("f", NUMBERS), NUMBERS),
    ("i16", as_hex("h", NUMBERS).upper().replace("X", "x"), NUMBERS),
    ("i8", as_hex("b", LATE + [1]), LATE + [1]),
    ("i8", as_hex("b", LATE + [2]), LATE + [2]),
    ("index", as_hex("q", NUMBERS), NUMBERS),
    ("f64", str([float(n) for n in NUMBERS[::-1]]), NUMBERS[::-1]),
    ("i24", str(NUMBERS), NUMBERS),
    ("i1", str([n % 2 == 1 for n in NUMBERS]).lower(), [n % 2 for n in NUMBERS]),
    ("i1", "true", [1] * COUNT),
    ("f32", f"{7 + SHIFT}.0", [7 + SHIFT] * COUNT),
    ("i8", "3", [3] * COUNT),
    ("i32", "0", [0] * COUNT),
]

print(f"memref.global @counter : memref<{COUNT}xi32> = dense<5> {{alignment = 4096}}")
print(f'llvm.mlir.global private @lowered(dense<{as_hex("i", NUMBERS)}> : tensor<{COUNT}xi32>)',
      f": !llvm.array<{COUNT} x i32>")
print(f"memref.global @places : memref<2xindex> = dense<[3, {COUNT - 1}]>")
print("func.func @main() {\n  %places = memref.get_global @places : memref<2xindex>")
for n, (element, literal, _) in enumerate(CONSTANTS):
    print(f"  %w{n} = arith.constant dense<{literal}> : tensor<{COUNT}x{element}>")
print("  affine.for %k = 0 to 2 {\n    %i = memref.load %places[%k] : memref<2xindex>")
for n, (element, _, _) in enumerate(CONSTANTS):
    print(f"    %e{n} = tensor.extract %w{n}[%i] : tensor<{COUNT}x{element}>")
    print(f"    vector.print %e{n} : {element}")
print(f"""    %counter = memref.get_global @counter : memref<{COUNT}xi32>
    %old = affine.load %counter[9] : memref<{COUNT}xi32>
    %new = arith.addi %old, %old : i32
    affine.store %new, %counter[9] : memref<{COUNT}xi32>
    vector.print %new : i32
    %base = llvm.mlir.addressof @lowered : !llvm.ptr
    %offset = arith.index_cast %i : index to i64
    %address = llvm.getelementptr %base[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %loaded = llvm.load %address : !llvm.ptr -> i32
    vector.print %loaded : i32
  }}
  return
}}""")
for place, count in (3, 10), (COUNT - 1, 20):
    for value in *(values[place] for _, _, values in CONSTANTS), count, NUMBERS[place]:
        print(f"// CHECK: {value}")
