// RUN: %opt %s --legalize-scalar-ops | FileCheck %s

// CHECK-LABEL: func @on_index
func.func @on_index(%x: index) -> (index, i1) {
  // CHECK: %[[SUM:.*]], %[[CARRY:.*]] = arith.addui_extended {{.*}} : i64, i1
  // CHECK: %[[INDEX:.*]] = arith.index_cast{{(ui)?}} %[[SUM]] : i64 to index
  // CHECK: return %[[INDEX]], %[[CARRY]]
  %sum, %carry = arith.addui_extended %x, %x : index, i1
  return %sum, %carry : index, i1
}

// CHECK-LABEL: func @wide_case
func.func @wide_case(%x: index) {
  // CHECK: arith.constant 4294967296 : index
  // CHECK: %[[ORDINAL:.*]] = arith.select
  // CHECK: scf.index_switch %[[ORDINAL]]
  // CHECK-NEXT: case 0
  scf.index_switch %x
  case 4294967296 { scf.yield }
  default { scf.yield }
  return
}

// CHECK-LABEL: func @free_in_space
func.func @free_in_space(%a: memref<4xf32, 1>) {
  // CHECK: %[[GENERIC:.*]] = memref.memory_space_cast
  // CHECK: memref.dealloc %[[GENERIC]] : memref<4xf32>
  memref.dealloc %a : memref<4xf32, 1>
  return
}

// CHECK-LABEL: func @is_normal
func.func @is_normal(%x: f32) -> i1 {
  // CHECK: math.absf
  // CHECK: arith.subi
  // CHECK: arith.cmpi ult
  // CHECK-NOT: math.isnormal
  %0 = math.isnormal %x : f32
  return %0 : i1
}

// CHECK-LABEL: func @block_size
func.func @block_size() -> i32 {
  // CHECK: %[[WIDE:.*]] = rocdl.workgroup.dim.x : i64
  // CHECK: arith.trunci %[[WIDE]] : i64 to i32
  %size = rocdl.workgroup.dim.x : i32
  return %size : i32
}
