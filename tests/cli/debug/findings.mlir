// What the sanitizer's runtime finds lists its callers too, and a recursion lists each call once.

// DEFINE: %{entry} =
// DEFINE: %{run} = for how in -O3 '-g -O0'; do \
// DEFINE:   %exits 1 %runner %s --device cpu --sanitize $how -e %{entry} \
// DEFINE:   | FileCheck %s --implicit-check-not='called from' --check-prefix %{entry} || exit; done

func.func @write(%m: memref<1xindex>, %value: index) {
  %c0 = arith.constant 0 : index
  // race: :[[#@LINE+1]]:3: error: data race
  memref.store %value, %m[%c0] : memref<1xindex>
  return
}

// REDEFINE: %{entry} = race
// RUN: %{run}
func.func @race() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<1xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    // race: :[[#@LINE+3]]:5: note: called from here
    // race: :[[#@LINE-3]]:3: note: the kernel was launched here
    // race: note: thread [0,0,0] {{.*}} writes it here
    func.call @write(%m, %tx) : (memref<1xindex>, index) -> ()
    gpu.terminator
  }
  return
}

func.func @read(%m: memref<1xindex>) -> index {
  %c0 = arith.constant 0 : index
  // unwritten: :[[#@LINE+2]]:12: error: uninitialized read
  // freed: :[[#@LINE+1]]:12: error: use after dealloc
  %value = memref.load %m[%c0] : memref<1xindex>
  return %value : index
}

// REDEFINE: %{entry} = unwritten
// RUN: %{run}
func.func @unwritten() {
  %c1 = arith.constant 1 : index
  %m = gpu.alloc() : memref<1xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    // unwritten: :[[#@LINE+1]]:14: note: called from here
    %value = func.call @read(%m) : (memref<1xindex>) -> index
    vector.print %value : index
    gpu.terminator
  }
  return
}

// REDEFINE: %{entry} = freed
// RUN: %{run}
func.func @freed() {
  %m = memref.alloc() : memref<1xindex>
  memref.dealloc %m : memref<1xindex>
  // freed: :[[#@LINE+2]]:12: note: called from here
  // freed: note: the buffer was deallocated here
  %value = call @read(%m) : (memref<1xindex>) -> index
  return
}

func.func @wait() {
  // divergence: :[[#@LINE+1]]:3: error: divergence
  gpu.barrier
  return
}

// REDEFINE: %{entry} = divergence
// RUN: %{run}
func.func @divergence() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    func.call @wait() : () -> ()
    %second = arith.cmpi eq, %tx, %c1 : index
    scf.if %second {
      // divergence: :[[#@LINE+1]]:7: note: called from here
      func.call @wait() : () -> ()
    }
    gpu.terminator
  }
  return
}

func.func @descend(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi ne, %n, %c0 : index
  // recursion: :[[#@LINE+1]]:3: error: assertion "bottom" failed
  cf.assert %more, "bottom"
  %less = arith.subi %n, %c1 : index
  // recursion: :[[#@LINE+1]]:3: note: called from here, recursively
  call @descend(%less) : (index) -> ()
  vector.print %n : index
  return
}

// REDEFINE: %{entry} = recursion
// RUN: %{run}
func.func @recursion() {
  %depth = arith.constant 1000 : index
  // recursion: :[[#@LINE+1]]:3: note: called from here{{$}}
  call @descend(%depth) : (index) -> ()
  return
}

func.func @bottomless(%n: index) {
  // overflow: error: the host code crashed with a stack overflow
  // overflow: :[[#@LINE+1]]:3: note: called from here
  call @bottomless(%n) : (index) -> ()
  vector.print %n : index
  return
}

// REDEFINE: %{entry} = overflow
// RUN: %{run}
func.func @overflow() {
  %n = arith.constant 0 : index
  // overflow: :[[#@LINE+1]]:3: note: called from here{{$}}
  call @bottomless(%n) : (index) -> ()
  return
}
