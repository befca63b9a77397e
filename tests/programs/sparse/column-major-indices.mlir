// linalg.index keeps its meaning when storage puts the loops in another order.

#CSC = #sparse_tensor.encoding<{map = (i, j) -> (j : dense, i : compressed)}>
!Dense = tensor<2x3xi32>
!Csc = tensor<2x3xi32, #CSC>
#each = {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
         iterator_types = ["parallel", "parallel"]}

func.func @show(%s: !Csc) {
  %c0 = arith.constant 0 : index
  %none = arith.constant -1 : i32
  %d = sparse_tensor.convert %s : !Csc to !Dense
  %v = vector.transfer_read %d[%c0, %c0], %none : !Dense, vector<2x3xi32>
  vector.print %v : vector<2x3xi32>
  return
}

func.func @main() {
  %d = arith.constant dense<[[1, 2, 3], [4, 0, 6]]> : !Dense
  %s = sparse_tensor.convert %d : !Dense to !Csc
  %empty = tensor.empty() : !Csc

  // CHECK: ( ( 0, 2, 6 ), ( 0, 0, 12 ) )
  %scaled = linalg.generic #each ins(%s : !Csc) outs(%empty : !Csc) {
  ^bb0(%x: i32, %old: i32):
    %j = linalg.index 1 : index
    %column = arith.index_cast %j : index to i32
    %y = arith.muli %x, %column : i32
    linalg.yield %y : i32
  } -> !Csc
  call @show(%scaled) : (!Csc) -> ()

  // CHECK-NEXT: ( ( 0, 2, 3 ), ( 0, 0, 6 ) )
  %upper = linalg.generic #each ins(%s : !Csc) outs(%empty : !Csc) {
  ^bb0(%x: i32, %old: i32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %kept = sparse_tensor.select %x : i32 {
    ^bb0(%entry: i32):
      %is_above = arith.cmpi ugt, %j, %i : index
      sparse_tensor.yield %is_above : i1
    }
    linalg.yield %kept : i32
  } -> !Csc
  call @show(%upper) : (!Csc) -> ()
  return
}
