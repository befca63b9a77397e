// Turns an image of interleaved bytes into planes of floats, at half its size.

!Image = memref<?x?x3xi8>
!Planes = memref<3x?x?xf16>

gpu.module @kernels {
  gpu.func @planes(%image: !Image, %planes: !Planes) kernel {
    %c2 = arith.constant 2 : index
    %zero = arith.constant 0 : i32
    %x = gpu.global_id x
    %y = gpu.global_id y
    %width = memref.dim %planes, %c2 : !Planes
    %inside = arith.cmpi ult, %x, %width : index
    scf.if %inside {
      affine.for %channel = 0 to 3 {
        %most = affine.for %corner = 0 to 4 iter_args(%max = %zero) -> i32 {
          %i = affine.apply affine_map<(y, c) -> (2 * y + c floordiv 2)>(%y, %corner)
          %j = affine.apply affine_map<(x, c) -> (2 * x + c mod 2)>(%x, %corner)
          %byte = memref.load %image[%i, %j, %channel] : !Image
          %wide = arith.extui %byte : i8 to i32
          %next = arith.maxui %max, %wide : i32
          affine.yield %next : i32
        }
        %value = arith.uitofp %most : i32 to f16
        memref.store %value, %planes[%channel, %y, %x] : !Planes
      }
    }
    gpu.return
  }
}
