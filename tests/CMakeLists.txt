cmake_path(GET back_end FILENAME system)
add_library(fake_replay OBJECT fake/latencies.cpp fake/replay.cpp fake/${system}/system.cpp)
cuquery_configure(fake_replay)
set_target_properties(fake_replay PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# Each in a folder of its own, so that a test can leave NVML out.
function(add_fake_library name linux_name windows_name)
  add_library(fake_${name} SHARED fake/${name}.cpp)
  cuquery_configure(fake_${name})
  target_link_libraries(fake_${name} PRIVATE fake_replay)
  if(WIN32)
    set_target_properties(fake_${name} PROPERTIES OUTPUT_NAME ${windows_name} PREFIX "" RUNTIME_OUTPUT_DIRECTORY fake/${name})
    return()
  endif()
  # So that the library still loads after a test has renamed one of its symbols.
  target_link_options(fake_${name} PRIVATE -Wl,-Bsymbolic)
  # The fakes keep to the ABI with plain types, which UBSan would take for other signatures.
  target_compile_options(fake_${name} PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  set_target_properties(fake_${name} PROPERTIES
    OUTPUT_NAME ${linux_name} SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake/${name}
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
add_fake_library(cuda cuda nvcuda)
target_sources(fake_cuda PRIVATE fake/cuda_work.cpp)
add_fake_library(nvml nvidia-ml nvml)

add_library(test_support OBJECT support/data.cpp support/main.cpp support/${system}/processes.cpp)
if(NOT WIN32)
  target_sources(test_support PRIVATE support/binaries.cpp support/sample.cpp support/sandbox.cpp support/subjects.cpp)
endif()
cuquery_configure(test_support)
target_include_directories(test_support PUBLIC .)
# Test code spends its time waiting for cuquery, so optimising it would only slow the build.
target_compile_options(test_support PUBLIC -O0 -U_FORTIFY_SOURCE)
set(plain_build true)
if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(plain_build false)
endif()
target_compile_definitions(test_support PUBLIC CUQUERY_PLAIN_BUILD=${plain_build}
  CUQUERY_EMULATED=$<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,true,false>)

function(add_doctest name program)
  add_test(NAME ${name} COMMAND ${program} ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  # A skip must not hide a failure, nor a filter that matches nothing pass.
  set_tests_properties(${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "SKIPPED:.*Status: SUCCESS" FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

# A user of the library in a process of its own, so that each test can give it another machine.
add_executable(library_probe programs/library_probe.cpp)
cuquery_configure(library_probe)
target_link_libraries(library_probe PRIVATE cuquery)

if(WIN32)
  include(windows/Tests.cmake)
  return()
endif()

# Tests call cuquery through the shell, so a cross build needs its emulator in between.
string(JOIN " " emulator ${CMAKE_CROSSCOMPILING_EMULATOR})
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/emulator" "${emulator}")
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
if(emulator)
  set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/bin/cuquery")
  file(WRITE "${wrapper}" "#!/bin/sh\nexec ${emulator} -0 \"$0\" \"${PROJECT_BINARY_DIR}/cuquery\" \"$@\"\n")
  file(CHMOD "${wrapper}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
else()
  file(CREATE_LINK ../../cuquery "${CMAKE_CURRENT_BINARY_DIR}/bin/cuquery" SYMBOLIC)
endif()

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" unit/*.cpp cli/*.cpp)
add_executable(cuquery_tests ${test_sources} windows/native.cpp)
cuquery_configure(cuquery_tests)
cuquery_add_main(cuquery_tests)
target_precompile_headers(cuquery_tests PRIVATE <doctest/doctest.h> <nlohmann/json.hpp> <fmt/format.h>)
target_compile_definitions(cuquery_tests PRIVATE CUQUERY_CUDA_INCLUDE="${CUQUERY_CUDA_INCLUDE}"
  CUQUERY_STATIC_RUNTIME=$<IF:$<BOOL:${CUQUERY_STATIC_RUNTIME}>,true,false>)
target_link_libraries(cuquery_tests PRIVATE test_support cuquery_commands)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "(.*)/(.*)\\.cpp" "\\1.\\2" name ${source})
  add_doctest(${name} cuquery_tests "--source-file=*tests/${source}")
endforeach()

# The longest start first, so that none runs alone at the end.
set_tests_properties(cli.snapshot cli.faults cli.remembered cli.health cli.engine cli.laws_own_fault PROPERTIES COST 1000)

add_subdirectory(gpu)

# Compiled in every build, so that it cannot rot; scripts/fuzz gives the flags that make it a program.
add_library(fuzz_targets OBJECT fuzz/targets.cpp)
cuquery_configure(fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(cuquery_fuzzer)
  target_link_libraries(cuquery_fuzzer PRIVATE fuzz_targets cuquery_commands)
  # Debian's libFuzzer is built against libstdc++; the static one has the demangler that can be stopped.
  target_link_options(cuquery_fuzzer PRIVATE -fsanitize=fuzzer -static-libstdc++)
endif()
