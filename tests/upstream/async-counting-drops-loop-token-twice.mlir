// The counting of references drops a token that starts a loop both in the first trip and after the
// loop. It should add a reference before the loop, or drop just one.

// RUN: mlir-opt %s --async-runtime-ref-counting | FileCheck %s --implicit-check-not=add_ref

func.func @chain(%first: !async.token, %begin: index, %end: index, %step: index) -> !async.token {
  // CHECK: iter_args(%[[BEFORE:.*]] = %[[FIRST:[a-z0-9]+]])
  %last = scf.for %i = %begin to %end step %step iter_args(%before = %first) -> !async.token {
    // CHECK: drop_ref %[[BEFORE]]
    async.runtime.await %before : !async.token
    %next = async.runtime.create : !async.token
    scf.yield %next : !async.token
  }
  // CHECK: drop_ref %[[FIRST]]
  return %last : !async.token
}
