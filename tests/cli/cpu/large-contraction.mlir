// A kernel that is compiled in parts fuses multiplies and adds as a small one does.
// RUN: %python %inputs/repeat.py %s > large.mlir
// RUN: grep -v "^gpu.barrier" large.mlir > small.mlir
// RUN: for size in small large; do \
// RUN:   %runner $size.mlir --device=cpu --block=1 --fp-contract --input=0 --input=4097 \
// RUN:     --input=4099 --input=4101 --input=16785408 --output=arg0:- > $size.txt; done
// RUN: diff small.txt large.txt

gpu.module @kernels {
  gpu.func @k(%out: memref<3xf32>, %a: f32, %b: f32, %c: f32, %d: f32) kernel {
    REPEAT 100 gpu.barrier
    %aa = arith.mulf %a, %a : f32
    %x = arith.subf %aa, %d : f32
    %ab = arith.mulf %a, %b : f32
    %y = arith.subf %d, %ab : f32
    %ac = arith.mulf %a, %c : f32
    %z = arith.addf %y, %ac : f32
    %all = vector.from_elements %x, %y, %z : vector<3xf32>
    %zero = arith.constant 0 : index
    vector.store %all, %out[%zero] : memref<3xf32>, vector<3xf32>
    gpu.return
  }
}
