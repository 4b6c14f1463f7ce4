# The tests of a cross build for Windows. scripts/test-windows runs them.

set(unit_tests capability condition diagnosis field_table isolate path products text value_types)
list(TRANSFORM unit_tests REPLACE ".+" "unit/\\0.cpp" OUTPUT_VARIABLE unit_sources)
add_executable(cuquery_tests ${unit_sources})
cuquery_configure(cuquery_tests)
cuquery_add_main(cuquery_tests)
target_precompile_headers(cuquery_tests PRIVATE <doctest/doctest.h> <nlohmann/json.hpp> <fmt/format.h>)
target_compile_definitions(cuquery_tests PRIVATE CUQUERY_CUDA_INCLUDE="${CUQUERY_CUDA_INCLUDE}")
target_link_libraries(cuquery_tests PRIVATE test_support cuquery_commands)

add_executable(wine_ready windows/wine_ready.cpp)
cuquery_configure(wine_ready)
target_link_libraries(wine_ready PRIVATE ntdll)

# The shell's way into Wine, for any program and for cuquery.
set(wine "${CMAKE_CURRENT_BINARY_DIR}/bin/wine-run")
set(start "#!/usr/bin/env bash\nsource '${CMAKE_CURRENT_LIST_DIR}/wine.sh'\n")
file(WRITE "${wine}" "${start}run_in_wine \"\${1%.exe}.exe\" \"\${@:2}\"\n")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/bin/cuquery" "${start}run_in_wine '${PROJECT_BINARY_DIR}/cuquery.exe' \"$@\"\n")
file(CHMOD "${wine}" "${CMAKE_CURRENT_BINARY_DIR}/bin/cuquery" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/emulator" "${wine}")

add_doctest(unit bash -c [[
  source tests/windows/wine.sh
  export WINEPREFIX=$(mktemp -d)
  trap stop_wine EXIT
  start_wine "$0" && (run_in_wine "$1")]] $<TARGET_FILE:wine_ready> $<TARGET_FILE:cuquery_tests>)

# The tests of the command line need a shell, so those of the Linux build drive the Windows program.
file(GLOB shell_tests RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cli" cli/*.cpp)
list(TRANSFORM shell_tests REPLACE "\\.cpp$" "")
list(REMOVE_ITEM shell_tests consumers docs generated loading pcie_path remembered) # These are all about Linux.
foreach(name IN LISTS shell_tests ITEMS native)
  add_doctest(cli.${name} "${PROJECT_SOURCE_DIR}/build/tests/cuquery_tests"
    "--source-file=*tests/cli/${name}.cpp,*tests/windows/${name}.cpp" --test-suite-exclude=linux)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT "CUQUERY_WINDOWS_TESTS=${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
