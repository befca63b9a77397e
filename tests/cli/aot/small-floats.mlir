// A float of at most 8 bits is its bits in C, and an executable prints its value.

// RUN: %runner compile %s --emit header -o - | grep 'mlir_main(uint8_t \*ret0)'
// RUN: %runner compile %s --target cpu --emit exe -o program
// RUN: ./program | grep -x -- -1.500000e+00

func.func @main() -> f4E2M1FN {
  %0 = arith.constant -1.5 : f4E2M1FN
  return %0 : f4E2M1FN
}
