# Finds every dependency, and names all the missing ones in one message. Only headers are needed of the CUDA Toolkit,
# so find_path is used: FindCUDAToolkit insists on nvcc.

set(fetched "${PROJECT_SOURCE_DIR}/.deps/libraries")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(conda_platform linux-aarch64)
else()
  set(conda_platform linux-64)
endif()
set(CUQUERY_INCLUDE_DIRS "")
set(missing_message "")
set(missing_list "")

macro(cuquery_require variable what conda_packages apt_packages)
  if(NOT ${variable})
    string(APPEND missing_message "  ${what} (conda-forge: ${conda_packages}; apt: ${apt_packages})\n")
    string(APPEND missing_list "${conda_packages}|${apt_packages}\n")
  endif()
endmacro()

# Further arguments are the headers beside it that are used too.
macro(cuquery_find_header variable header conda_packages apt_packages)
  find_path(${variable} ${header}
    HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME ENV CUDA_PATH
    PATHS /usr/local/cuda /opt/cuda ENV CONDA_PREFIX "${fetched}"
    PATH_SUFFIXES include targets/x86_64-linux/include targets/sbsa-linux/include targets/aarch64-linux/include
      usr/include)
  cuquery_require(${variable} ${header} "${conda_packages}" "${apt_packages}")
  if(${variable} AND WIN32 AND NOT CMAKE_HOST_WIN32)
    # The host's own C headers may lie beside it, so the compiler is shown only a link.
    string(REGEX REPLACE "/.*" "" top ${header})
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/headers")
    foreach(name IN ITEMS ${top} ${ARGN})
      file(CREATE_LINK "${${variable}}/${name}" "${PROJECT_BINARY_DIR}/headers/${name}" SYMBOLIC)
    endforeach()
    list(APPEND CUQUERY_INCLUDE_DIRS "${PROJECT_BINARY_DIR}/headers")
  elseif(${variable})
    list(APPEND CUQUERY_INCLUDE_DIRS "${${variable}}")
  endif()
endmacro()

macro(cuquery_find_library variable name conda_packages apt_packages)
  if(CUQUERY_STATIC_RUNTIME AND NOT MSVC)
    find_library(${variable} lib${name}.a PATHS ENV CONDA_PREFIX "${fetched}" PATH_SUFFIXES lib usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  else()
    find_library(${variable} ${name} PATHS ENV CONDA_PREFIX "${fetched}" PATH_SUFFIXES lib)
  endif()
  cuquery_require(${variable} lib${name} "${conda_packages}" "${apt_packages}")
endmacro()

cuquery_find_header(CUQUERY_CUDA_INCLUDE cuda_occupancy.h cuda-cudart-dev_${conda_platform} nvidia-cuda-dev cuda.h)
cuquery_find_header(CUQUERY_NVML_INCLUDE nvml.h cuda-nvml-dev libnvidia-ml-dev)
cuquery_find_header(CUQUERY_FMT_INCLUDE fmt/format.h fmt libfmt-dev)
cuquery_find_header(CUQUERY_JSON_INCLUDE nlohmann/json.hpp nlohmann_json nlohmann-json3-dev)
cuquery_find_header(CUQUERY_ZSTD_INCLUDE zstd.h zstd libzstd-dev zstd_errors.h)
cuquery_find_header(CUQUERY_LZ4_INCLUDE lz4.h lz4-c liblz4-dev)
cuquery_find_library(CUQUERY_ZSTD_LIBRARY zstd zstd-static libzstd-dev)
cuquery_find_library(CUQUERY_LZ4_LIBRARY lz4 lz4-c-static liblz4-dev)
set(CUQUERY_LIBRARIES "${CUQUERY_ZSTD_LIBRARY}" "${CUQUERY_LZ4_LIBRARY}")
if(CUQUERY_WHEELS)
  cuquery_find_header(CUQUERY_ZLIB_INCLUDE zlib.h zlib zlib1g-dev zconf.h)
  cuquery_find_library(CUQUERY_ZLIB_LIBRARY z zlib zlib1g-dev)
  list(APPEND CUQUERY_LIBRARIES "${CUQUERY_ZLIB_LIBRARY}")
endif()
if(CUQUERY_CLI)
  cuquery_find_header(CUQUERY_CLI11_INCLUDE CLI/CLI.hpp cli11 libcli11-dev)
endif()
if(CUQUERY_TESTS)
  cuquery_find_header(CUQUERY_DOCTEST_INCLUDE doctest/doctest.h doctest doctest-dev)
endif()
list(REMOVE_DUPLICATES CUQUERY_INCLUDE_DIRS)

# scripts/build installs what this file lists.
file(WRITE "${PROJECT_BINARY_DIR}/missing-packages.txt" "${missing_list}")
if(missing_message)
  message(FATAL_ERROR "cuquery needs these, which scripts/build can fetch:\n${missing_message}")
endif()
