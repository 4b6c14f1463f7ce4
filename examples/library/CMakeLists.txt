cmake_minimum_required(VERSION 3.21)
project(describe_gpu LANGUAGES CXX)

if(CUQUERY_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(cuquery GIT_REPOSITORY "${CUQUERY_GIT_URL}" GIT_TAG "${CUQUERY_GIT_TAG}")
  FetchContent_MakeAvailable(cuquery)
else()
  find_package(cuquery 0.1 REQUIRED)
endif()

add_executable(describe_gpu describe_gpu.cpp)
target_link_libraries(describe_gpu PRIVATE cuquery::cuquery)
