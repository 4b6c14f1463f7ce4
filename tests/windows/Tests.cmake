# The tests of a cross build for Windows. scripts/test-windows runs them.

set(unit_tests capability condition diagnosis field_table isolate products text value_types)
list(TRANSFORM unit_tests REPLACE ".+" "unit/\\0.cpp" OUTPUT_VARIABLE unit_sources)
add_executable(cuquery_tests ${unit_sources})
cuquery_configure(cuquery_tests)
cuquery_add_main(cuquery_tests)
target_precompile_headers(cuquery_tests PRIVATE <doctest/doctest.h> <nlohmann/json.hpp> <fmt/format.h>)
target_compile_definitions(cuquery_tests PRIVATE CUQUERY_CUDA_INCLUDE="${CUQUERY_CUDA_INCLUDE}")
target_link_libraries(cuquery_tests PRIVATE test_support cuquery_commands)
