cmake_minimum_required(VERSION 3.21)
project(cuquery VERSION 0.3.0 LANGUAGES CXX DESCRIPTION "Ask CUDA GPUs what they are, whether they are healthy, and what they can run")

option(CUQUERY_CLI "Build the command-line program" ${PROJECT_IS_TOP_LEVEL})
option(CUQUERY_TESTS "Build the tests and the generator of the reference files" OFF)
option(CUQUERY_STATIC_RUNTIME "Link the C++ runtime into the program, so that it needs only glibc" ON)
option(CUQUERY_WHEELS "Read Python wheels, which needs zlib" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

if(WIN32)
  enable_language(RC)
  set(back_end "${PROJECT_SOURCE_DIR}/src/system/windows")
else()
  set(back_end "${PROJECT_SOURCE_DIR}/src/system/linux")
endif()

# For a program that defines runProgram.
function(cuquery_add_main target)
  target_sources(${target} PRIVATE "${back_end}/main.cpp" "$<$<BOOL:${WIN32}>:${back_end}/cuquery.rc>")
  target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-municode>)
endfunction()

# Settings for every target of this project, and for no consumer.
function(cuquery_configure target)
  target_include_directories(${target} PRIVATE "${cuquery_SOURCE_DIR}/include" "${cuquery_SOURCE_DIR}/src")
  target_include_directories(${target} SYSTEM PRIVATE ${CUQUERY_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE CUQUERY_VERSION="${cuquery_VERSION}"
    # The library holds a copy of fmt, which must not clash with that of a program that links it.
    "FMT_BEGIN_NAMESPACE=namespace fmt { inline namespace in_cuquery {" "FMT_END_NAMESPACE=}}")
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /permissive- /Zc:preprocessor)
    return()
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers
    # GCC raises false alarms inside std::variant and std::string.
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-restrict>"
    -ftree-vectorize -ffunction-sections -fdata-sections -fno-semantic-interposition "-ffile-prefix-map=${cuquery_SOURCE_DIR}=.")
endfunction()

include(cmake/EmbedPtx.cmake)
file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.cpp ${back_end}/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$|/main\\.cpp$")
add_library(cuquery STATIC ${library_sources})
target_include_directories(cuquery PRIVATE "${PROJECT_BINARY_DIR}/generated")
add_library(cuquery::cuquery ALIAS cuquery)
cuquery_configure(cuquery)
target_precompile_headers(cuquery PRIVATE <algorithm> <chrono> <functional> <map> <memory> <optional> <set>
  <span> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
target_compile_features(cuquery PUBLIC cxx_std_20)
target_include_directories(cuquery INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(cuquery PRIVATE Threads::Threads ${CMAKE_DL_LIBS} "$<BUILD_INTERFACE:${CUQUERY_LIBRARIES}>")
set_source_files_properties(src/binary/zip.cpp PROPERTIES
  COMPILE_DEFINITIONS CUQUERY_WHEELS=$<BOOL:${CUQUERY_WHEELS}> SKIP_PRECOMPILE_HEADERS ON)

if(CUQUERY_CLI)
  file(GLOB command_sources CONFIGURE_DEPENDS src/cli/*.cpp src/cli/commands/*.cpp)
  list(FILTER command_sources EXCLUDE REGEX "/program\\.cpp$")
  add_library(cuquery_commands STATIC ${command_sources})
  cuquery_configure(cuquery_commands)
  target_precompile_headers(cuquery_commands REUSE_FROM cuquery)
  # An old glibc needs -pthread, and a precompiled header is used only under the same flags.
  target_link_libraries(cuquery_commands PUBLIC cuquery PRIVATE Threads::Threads)

  add_executable(cuquery_program src/cli/program.cpp)
  cuquery_add_main(cuquery_program)
  cuquery_configure(cuquery_program)
  set_target_properties(cuquery_program PROPERTIES OUTPUT_NAME cuquery SKIP_BUILD_RPATH ON)
  target_link_libraries(cuquery_program PRIVATE cuquery_commands)
  if(NOT MSVC)
    target_link_options(cuquery_program PRIVATE -Wl,--gc-sections -Wl,--as-needed
      "$<$<BOOL:${CUQUERY_STATIC_RUNTIME}>:-static-libstdc++;-static-libgcc>")
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL AND WIN32 AND CUQUERY_CLI)
  include(cmake/InstallWindows.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
endif()

if(CUQUERY_TESTS AND NOT WIN32)
  file(GLOB generator_sources CONFIGURE_DEPENDS tools/*.cpp)
  add_executable(cuquery_generator ${generator_sources})
  cuquery_configure(cuquery_generator)
  target_compile_options(cuquery_generator PRIVATE -O0 -U_FORTIFY_SOURCE)
  target_link_libraries(cuquery_generator PRIVATE cuquery_commands)
  add_custom_target(generate COMMAND cuquery_generator "${PROJECT_SOURCE_DIR}"
    COMMENT "Writing the completions, the man page, the references and the schema")
endif()

if(CUQUERY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
