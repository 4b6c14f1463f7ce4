add_library(fake_replay OBJECT fake/replay.cpp)
cuquery_configure(fake_replay)
set_target_properties(fake_replay PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# Each in a folder of its own, so that a test can leave NVML out.
function(add_fake_library name file_name)
  add_library(fake_${name} SHARED fake/${name}.cpp)
  cuquery_configure(fake_${name})
  target_link_libraries(fake_${name} PRIVATE fake_replay)
  set_target_properties(fake_${name} PROPERTIES
    OUTPUT_NAME ${file_name} SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY fake/${name}
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()
add_fake_library(cuda cuda)
add_fake_library(nvml nvidia-ml)
