add_executable(gpurunner-opt LLVMOpt.cpp main.cpp)
target_link_libraries(gpurunner-opt PRIVATE gpurunner-Compiler MLIROptLib)
target_compile_options(gpurunner-opt PRIVATE -O0)
