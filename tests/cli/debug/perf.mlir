// With -g, perf names the functions of the host and of kernels. Without it, no file is left for perf.
// REQUIRES: perf

// DEFINE: %{run} = bash -c 'echo /tmp/perf-$$.map > map; rm -f "$(<map)"; exec "$@"' - %runner %s --device cpu
// RUN: %{run}
// RUN: not test -e "$(<map)"

// RUN: perf record --no-buildid-cache -e cpu-clock:u -o perf.data -- %{run} -g
// RUN: perf report -i perf.data --stdio --sort symbol > report
// RUN: rm "$(<map)"
// RUN: FileCheck %s < report
// CHECK-DAG: [.] churn
// CHECK-DAG: [.] main_kernel.block

func.func @churn(%seed: i64) -> i64 attributes {no_inline} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %trips = arith.constant 50000000 : i64
  %result = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %seed) -> i64 : i64 {
    %square = arith.muli %x, %x : i64
    %next = arith.xori %square, %i : i64
    scf.yield %next : i64
  }
  return %result : i64
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i64
  %seed = call @churn(%three) : (i64) -> i64
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %result = func.call @churn(%seed) : (i64) -> i64
    vector.print %result : i64
    gpu.terminator
  }
  return
}
