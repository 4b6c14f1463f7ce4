cmake_minimum_required(VERSION 3.21)

# Build for the GPUs of this machine, or for Ampere and later where there are none.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND cuquery cc --as cmake --ptx --fallback 8.0
    OUTPUT_VARIABLE CMAKE_CUDA_ARCHITECTURES OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

project(hello_gpu LANGUAGES CUDA)
add_executable(hello_gpu hello_gpu.cu)
