; A thread prefetches what it would load 2,112 blocks of 256 threads later, if it would.
; RUN: %opt --passes=nvptx-prefetch --target=sm_90 %s \
; RUN:   | FileCheck %s --implicit-check-not=prefetch.global
; RUN: %opt --passes=nvptx-prefetch --target=sm_80 %s | not grep prefetch.global

; CHECK-LABEL: @bounded(
; CHECK:      %x = load
; CHECK-NEXT: [[OWN:%.*]] = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
; CHECK-NEXT: [[BLOCK:%.*]] = add nuw i32 [[OWN]], 2112
; CHECK-NEXT: [[FIRST:%.*]] = shl nuw i32 [[BLOCK]], 8
; CHECK-NEXT: [[I:%.*]] = add nuw i32 [[FIRST]], %thread
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[I]] to i64
; CHECK-NEXT: [[ADDRESS:%.*]] = getelementptr float, ptr %in, i64 [[WIDE]]
; CHECK-NEXT: [[OUTSIDE:%.*]] = icmp uge i32 [[I]], %n
; CHECK-NEXT: [[EXISTS:%.*]] = icmp ult i32 [[BLOCK]], 10000
; CHECK-NEXT: [[INSIDE:%.*]] = xor i1 [[OUTSIDE]], true
; CHECK-NEXT: [[BOTH:%.*]] = select i1 [[EXISTS]], i1 [[INSIDE]], i1 false
; CHECK-NEXT: [[GLOBAL:%.*]] = addrspacecast ptr [[ADDRESS]]
; CHECK-NEXT: "@$0 prefetch.global.L2 [$1];", "b,l"(i1 [[BOTH]], ptr addrspace(1) [[GLOBAL]])
define void @bounded(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = icmp uge i32 %i, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

; Rows of 100 blocks.
; CHECK-LABEL: @rows(
; CHECK: add nuw i32 %{{.*}}, 21{{$}}
; CHECK: prefetch.global.L2
define void @rows(ptr %in, ptr %other, i32 %n) "grid"="100,10000,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = icmp uge i32 %i, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

; None of the others gets a prefetch.
; CHECK-LABEL: @small_grid(
define void @small_grid(ptr %in, ptr %other, i32 %n) "grid"="8000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = icmp uge i32 %i, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

define void @guarded_by_data(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = load i1, ptr %other
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

define void @guarded_by_cluster(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %cluster = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()
  %outside = icmp uge i32 %cluster, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

define void @divides_by_id(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %quotient = udiv i32 %n, %block
  %outside = icmp eq i32 %quotient, 0
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

define void @strided(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = icmp uge i32 %i, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr [2 x float], ptr %in, i64 %wide
  %x = load float, ptr %address
  br label %exit
exit:
  ret void
}

define void @wide(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = icmp uge i32 %i, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr <4 x float>, ptr %in, i64 %wide
  %x = load <4 x float>, ptr %address
  br label %exit
exit:
  ret void
}

define void @may_exit(ptr %in, ptr %other, i32 %n) "grid"="10000,1,1" "block"="256,1,1" {
  %block = call range(i32 0, 10000) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = call range(i32 0, 256) i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = shl nuw i32 %block, 8
  %i = add nuw i32 %first, %thread
  %outside = icmp uge i32 %i, %n
  br i1 %outside, label %exit, label %body
body:
  %wide = zext i32 %i to i64
  %address = getelementptr float, ptr %in, i64 %wide
  %x = load float, ptr %address
  call void asm sideeffect "exit;", ""()
  br label %exit
exit:
  ret void
}
