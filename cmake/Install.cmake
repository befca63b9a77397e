# What `cmake --install` installs, and the .deb and the tarball that `cpack` makes of it.

# The folders are not GNUInstallDirs', for the runner and the CMake package look in plain `lib`.
set(installed mlir-gpu-runner GpuRunnerRuntime GpuRunnerSharedRuntime GpuRunnerStandaloneRuntime)
install(TARGETS ${installed} RUNTIME DESTINATION bin ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
add_custom_target(GpuRunnerInstalled)
add_dependencies(GpuRunnerInstalled ${installed})

if(TARGET GpuRunnerPython)
  set(site lib/python3/dist-packages)
  install(TARGETS GpuRunnerPython LIBRARY DESTINATION ${site}/mlir_gpu_runner)
  install(DIRECTORY python/mlir_gpu_runner DESTINATION ${site} PATTERN __pycache__ EXCLUDE)
  add_dependencies(GpuRunnerInstalled GpuRunnerPython)
endif()

install(FILES include/gpurunner/gpurunner.h DESTINATION include/gpurunner)
install(FILES CHANGELOG.md CONTRIBUTING.md LICENSE README.md DESTINATION share/doc/mlir-gpu-runner)
install(DIRECTORY docs DESTINATION share/doc/mlir-gpu-runner)
install(DIRECTORY examples DESTINATION share/mlir-gpu-runner
  PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(MlirGpuRunnerConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  cmake/MlirGpuAddLibrary.cmake
  cmake/MlirGpuAddTests.cmake
  cmake/MlirGpuRunnerConfig.cmake
  cmake/llvm-version
  ${PROJECT_BINARY_DIR}/MlirGpuRunnerConfigVersion.cmake
  DESTINATION lib/cmake/MlirGpuRunner)

# Zstandard packs the runner in seconds, where xz takes minutes.
set(CPACK_GENERATOR DEB TZST)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_PACKAGE_CONTACT "The mlir-gpu-runner maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Runs and compiles GPU-dialect MLIR programs")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "For NVIDIA, AMD and Vulkan GPUs and for the CPU, with no LLVM or MLIR installed.")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ | c++-compiler")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
