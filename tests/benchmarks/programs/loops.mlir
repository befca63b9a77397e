// Loops of dependent launches of small kernels. Each entry point makes COUNT launches, and prints
// the seconds for each and then the sum of its result, which depends on their order.

!Data = memref<32xi32>
!Token = !gpu.async.token

gpu.module @kernels {
  // to[i] = from[i] * factor + term + i
  func.func @step(%factor: i32, %term: i32, %from: !Data, %to: !Data) {
    %i = gpu.thread_id x
    %lane = arith.index_cast %i : index to i32
    %old = memref.load %from[%i] : !Data
    %product = arith.muli %old, %factor : i32
    %sum = arith.addi %product, %term : i32
    %new = arith.addi %sum, %lane : i32
    memref.store %new, %to[%i] : !Data
    return
  }

  gpu.func @times3(%term: i32, %data: !Data) kernel {
    %factor = arith.constant 3 : i32
    func.call @step(%factor, %term, %data, %data) : (i32, i32, !Data, !Data) -> ()
    gpu.return
  }

  gpu.func @times5(%term: i32, %from: !Data, %to: !Data) kernel {
    %factor = arith.constant 5 : i32
    func.call @step(%factor, %term, %from, %to) : (i32, i32, !Data, !Data) -> ()
    gpu.return
  }

  // The term is the number of blocks, of which the first does the work.
  gpu.func @times7(%data: !Data) kernel {
    %c0 = arith.constant 0 : index
    %factor = arith.constant 7 : i32
    %block = gpu.block_id x
    %blocks = gpu.grid_dim x
    %term = arith.index_cast %blocks : index to i32
    %isFirst = arith.cmpi eq, %block, %c0 : index
    scf.if %isFirst {
      func.call @step(%factor, %term, %data, %data) : (i32, i32, !Data, !Data) -> ()
    }
    gpu.return
  }
}

func.func private @times3(%term: index, %data: !Data) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %narrow = arith.index_cast %term : index to i32
  gpu.launch_func @kernels::@times3 blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
      args(%narrow : i32, %data : !Data)
  return
}

func.func private @times5(%from: !Data, %to: !Data) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1 : i32
  gpu.launch_func @kernels::@times5 blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
      args(%one : i32, %from : !Data, %to : !Data)
  return
}

func.func private @times7(%blocks: index, %data: !Data) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch_func @kernels::@times7 blocks in (%blocks, %c1, %c1) threads in (%c32, %c1, %c1)
      args(%data : !Data)
  return
}

func.func private @on_device() -> !Data {
  %zero = arith.constant 0 : i32
  %data = gpu.alloc () : !Data
  gpu.memset %data, %zero : !Data, i32
  gpu.wait
  return %data : !Data
}

func.func private @on_host() -> !Data {
  %c0 = arith.constant 0 : index
  %zeros = arith.constant dense<0> : vector<32xi32>
  %data = memref.alloc() : !Data
  vector.store %zeros, %data[%c0] : !Data, vector<32xi32>
  return %data : !Data
}

// Warms the driver up with launches that do not repeat, and a copy. Returns the first trip, the end,
// the step and the time.
func.func private @begin() -> (index, index, index, f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant ${COUNT} : index
  %warmUp = arith.constant 1000 : index
  %warm = call @on_device() : () -> !Data
  scf.for %i = %c0 to %warmUp step %c1 {
    func.call @times3(%i, %warm) : (index, !Data) -> ()
  }
  %host = call @on_host() : () -> !Data
  gpu.memcpy %host, %warm : !Data, !Data
  %start = call @rtclock() : () -> f64
  return %c0, %count, %c1, %start : index, index, index, f64
}

func.func private @end(%start: f64, %data: !Data) {
  %c0 = arith.constant 0 : index
  %count = arith.constant ${COUNT}.0 : f64
  %host = memref.alloca() : !Data
  gpu.memcpy %host, %data : !Data, !Data
  %all = vector.load %host[%c0] : !Data, vector<32xi32>
  %end = call @rtclock() : () -> f64
  %elapsed = arith.subf %end, %start : f64
  %each = arith.divf %elapsed, %count : f64
  %sum = vector.reduction <add>, %all : vector<32xi32> into i32
  %unsigned = arith.extui %sum : i32 to i64
  vector.print %each : f64
  vector.print %unsigned : i64
  return
}

func.func private @repeat(%data: !Data) {
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  scf.for %i = %c0 to %count step %c1 {
    func.call @times3(%c1, %data) : (index, !Data) -> ()
  }
  call @end(%start, %data) : (f64, !Data) -> ()
  return
}

func.func @one_kernel() {
  %data = call @on_device() : () -> !Data
  call @repeat(%data) : (!Data) -> ()
  return
}

func.func @host_buffer() {
  %data = call @on_host() : () -> !Data
  call @repeat(%data) : (!Data) -> ()
  return
}

func.func @double_buffered() {
  %a = call @on_device() : () -> !Data
  %b = call @on_device() : () -> !Data
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  %last:2 = scf.for %i = %c0 to %count step %c1 iter_args(%from = %a, %to = %b) -> (!Data, !Data) {
    func.call @times5(%from, %to) : (!Data, !Data) -> ()
    scf.yield %to, %from : !Data, !Data
  }
  call @end(%start, %last#0) : (f64, !Data) -> ()
  return
}

func.func @three_kernels() {
  %c5 = arith.constant 5 : index
  %a = call @on_device() : () -> !Data
  %b = call @on_device() : () -> !Data
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  scf.for %i = %c0 to %count step %c5 {
    func.call @times3(%c1, %a) : (index, !Data) -> ()
    func.call @times3(%c1, %a) : (index, !Data) -> ()
    func.call @times5(%a, %b) : (!Data, !Data) -> ()
    func.call @times7(%c1, %b) : (index, !Data) -> ()
    func.call @times5(%b, %a) : (!Data, !Data) -> ()
  }
  call @end(%start, %a) : (f64, !Data) -> ()
  return
}

func.func @trip_of_200() {
  %c200 = arith.constant 200 : index
  %data = call @on_device() : () -> !Data
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  scf.for %i = %c0 to %count step %c200 {
    scf.for %j = %c0 to %c200 step %c1 {
      func.call @times3(%j, %data) : (index, !Data) -> ()
    }
  }
  call @end(%start, %data) : (f64, !Data) -> ()
  return
}

func.func private @chain(%data: !Data) {
  %c32 = arith.constant 32 : index
  %one = arith.constant 1 : i32
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  %first = gpu.wait async
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%before = %first) -> !Token {
    %after = gpu.launch_func async [%before] @kernels::@times3
        blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%one : i32, %data : !Data)
    scf.yield %after : !Token
  }
  gpu.wait [%last]
  call @end(%start, %data) : (f64, !Data) -> ()
  return
}

func.func @tokens() {
  %data = call @on_device() : () -> !Data
  call @chain(%data) : (!Data) -> ()
  return
}

func.func @tokens_on_host_buffer() {
  %data = call @on_host() : () -> !Data
  call @chain(%data) : (!Data) -> ()
  return
}

// Waits after every `burst` launches.
func.func private @wait_after(%burst: index) {
  %data = call @on_device() : () -> !Data
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  scf.for %i = %c0 to %count step %burst {
    scf.for %j = %c0 to %burst step %c1 {
      func.call @times3(%c1, %data) : (index, !Data) -> ()
    }
    gpu.wait
  }
  call @end(%start, %data) : (f64, !Data) -> ()
  return
}

func.func @wait_each_trip() {
  %burst = arith.constant 1 : index
  call @wait_after(%burst) : (index) -> ()
  return
}

func.func @wait_after_100() {
  %burst = arith.constant 100 : index
  call @wait_after(%burst) : (index) -> ()
  return
}

func.func @changing_argument() {
  %data = call @on_device() : () -> !Data
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  scf.for %i = %c0 to %count step %c1 {
    func.call @times3(%i, %data) : (index, !Data) -> ()
  }
  call @end(%start, %data) : (f64, !Data) -> ()
  return
}

// Trip i has popcount(i) + 1 blocks, a sequence that has no period.
func.func @changing_grid() {
  %data = call @on_device() : () -> !Data
  %c0, %count, %c1, %start = call @begin() : () -> (index, index, index, f64)
  scf.for %i = %c0 to %count step %c1 {
    %bits = math.ctpop %i : index
    %blocks = arith.addi %bits, %c1 : index
    func.call @times7(%blocks, %data) : (index, !Data) -> ()
  }
  call @end(%start, %data) : (f64, !Data) -> ()
  return
}

func.func private @rtclock() -> f64
