# The Python package: each file of tests/python is a test, which is skipped if pytest skips it all.

function(add_python_test name device file)
  add_test(NAME ${name} COMMAND ${ARGN} ${GPURUNNER_NUMPY_PYTHON} -B -m pytest -q -rs
    -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python GPURUNNER_TEST_DEVICE=${device}
    GPURUNNER_FAKE_CUDA=$<TARGET_FILE:FakeCuda>)
  set_tests_properties(${name} PROPERTIES
    TIMEOUT ${timeout} SKIP_RETURN_CODE 5 ENVIRONMENT "${environment}")
endfunction()

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} python/test_*.py)
foreach(file IN LISTS files)
  add_python_test(${file} ${GPURUNNER_TEST_DEVICE} ${file})
endforeach()
foreach(file python/test_launches.py python/test_results.py)
  add_python_test(vulkan/${file} vulkan ${file} ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/validated)
endforeach()
