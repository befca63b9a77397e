// The host, and then a kernel on another stream, spin until the last launch of a long loop has run.
// On CUDA, that launch is held back for a graph, and new graphs would wait for the spinning kernel.
// UNSUPPORTED: hip, vulkan

!Token = !gpu.async.token

func.func private @spin(%counter: memref<i32>, %wanted: i32) {
  %index = memref.extract_aligned_pointer_as_index %counter : memref<i32> -> index
  %integer = arith.index_cast %index : index to i64
  %address = llvm.inttoptr %integer : i64 to !llvm.ptr
  scf.while : () -> () {
    %seen = llvm.load volatile %address : !llvm.ptr -> i32
    %waits = arith.cmpi ne, %seen, %wanted : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  return
}

// Adds 1 to `period`, over and over.
func.func private @count(%first: !Token, %counter: memref<i32>, %period: index, %trips: index) -> !Token {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.muli %period, %trips : index
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%before = %first) -> !Token {
    %phase = arith.remui %i, %period : index
    %next = arith.addi %phase, %c1 : index
    %term = arith.index_cast %next : index to i32
    %after = gpu.launch async [%before] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                                        threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
      %old = memref.load %counter[] : memref<i32>
      %new = arith.addi %old, %term : i32
      memref.store %new, %counter[] : memref<i32>
      gpu.terminator
    }
    scf.yield %after : !Token
  }
  return %last : !Token
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %c1000 = arith.constant 1000 : index
  %c3001 = arith.constant 3001 : index
  %zero = arith.constant 0 : i32
  %first = arith.constant 3001 : i32
  %second = arith.constant 10016002 : i32
  %counter = memref.alloc() : memref<i32>
  memref.store %zero, %counter[] : memref<i32>
  %any = memref.cast %counter : memref<i32> to memref<*xi32>
  gpu.host_register %any : memref<*xi32>

  %0 = gpu.wait async
  %1 = call @count(%0, %counter, %c1, %c3001) : (!Token, memref<i32>, index, index) -> !Token
  call @spin(%counter, %first) : (memref<i32>, i32) -> ()

  %other = gpu.wait async
  %seen = gpu.launch async [%other] blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
                                    threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    func.call @spin(%counter, %second) : (memref<i32>, i32) -> ()
    gpu.terminator
  }
  %2 = call @count(%1, %counter, %c1, %c3001) : (!Token, memref<i32>, index, index) -> !Token
  %3 = call @count(%2, %counter, %c1000, %c20) : (!Token, memref<i32>, index, index) -> !Token
  gpu.wait [%seen, %3]
  // CHECK: 10016002
  %total = memref.load %counter[] : memref<i32>
  vector.print %total : i32
  return
}
