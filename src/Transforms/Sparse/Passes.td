// Passes around MLIR's sparsifier.

include "IR/PassBase.td"

def CheckSparseEntry : ModulePass<"check-sparse-entry",
  "Refuse an entry point that takes or returns a sparse tensor"> {
  let options = [entryOption];
}

def SparseGeneralize : TensorPass<"sparse-generalize",
  "Make linalg.generic ops of the named ops on sparse tensors">;

def DensifyUnproved : TensorPass<"densify-unproved",
  "Run on dense copies each op that is not proved able to skip zeros"> {
  let options = [
    Option<"warns", "warn", "bool", "false",
           "Warn that such an op stays on the host">
  ];
}

def CallSparseLibrary : TensorPass<"call-sparse-library",
  "Turn the products that cuSPARSE has into the GPU dialect's sparse ops">;

def SparsifyInParallel : TensorPass<"sparsify-in-parallel",
  "Sparsify the ops whose outermost loop can be an scf.parallel">;

def SparsifyOnHost : TensorPass<"sparsify-on-host",
  "Sparsify the remaining ops into sequential loops">;

def DensifyTheRest : TensorPass<"densify-the-rest",
  "Run on dense copies each op that the sparsifier left unconverted">;

def CheckAllStored : ModulePass<"check-all-stored",
  "Refuse the ops on sparse tensors that sparse-tensor-codegen cannot lower">;

def DescribeBufferUses : TensorPass<"describe-buffer-uses",
  "Set read_only on to_buffer ops and writable on to_tensor ops around sparse loops">;

def LaunchSparseLoops : TensorPass<"launch-sparse-loops",
  "After bufferization, make a launch of each loop of sparsify-in-parallel">;
