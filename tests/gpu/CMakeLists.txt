# Comparing with the CUDA runtime needs the whole toolkit, not only its headers.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(CUDAToolkit QUIET)
endif()
if(NOT TARGET CUDA::cudart_static)
  add_test(NAME gpu COMMAND "${CMAKE_COMMAND}" -E echo "SKIPPED: there is no CUDA runtime to compare with")
  set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
  return()
endif()

# The members of cudaDeviceProp are taken from the toolkit's header, so that none can be forgotten.
find_file(CUQUERY_DRIVER_TYPES driver_types.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
file(READ "${CUQUERY_DRIVER_TYPES}" header)
string(FIND "${header}" "__device_builtin__ cudaDeviceProp" start)
string(SUBSTRING "${header}" ${start} -1 header)
string(FIND "${header}" "\n};" end)
string(SUBSTRING "${header}" 0 ${end} header)
string(REGEX MATCHALL "\n *(unsigned int|int|size_t) +[A-Za-z0-9]+" members "${header}")
list(TRANSFORM members REPLACE "^.* ([A-Za-z0-9]+)$" "MEMBER(\\1)\n")
list(FILTER members EXCLUDE REGEX "\\((reserved[0-9]*|luidDeviceNodeMask)\\)")
string(JOIN "" members ${members})
file(CONFIGURE OUTPUT device_properties.inc CONTENT "${members}")

add_executable(gpu_tests measure.cpp nvidia_smi.cpp real_driver.cpp)
target_include_directories(gpu_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS} "${CMAKE_CURRENT_BINARY_DIR}")
cuquery_configure(gpu_tests)
cuquery_add_main(gpu_tests)
target_link_libraries(gpu_tests PRIVATE test_support cuquery CUDA::cudart_static ${CMAKE_DL_LIBS})
set_target_properties(gpu_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/..")
add_doctest(gpu gpu_tests)

add_library(eightfold SHARED eightfold.cpp)
cuquery_configure(eightfold)
target_link_libraries(eightfold PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(eightfold PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/../eightfold")

# It takes the layout of each structure from nvml.h, so it needs a header that has them all.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13.0)
  add_executable(record_nvml record_nvml.cpp)
  cuquery_configure(record_nvml)
  target_link_libraries(record_nvml PRIVATE cuquery ${CMAKE_DL_LIBS})
endif()
