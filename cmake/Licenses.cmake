# Installs the licences of the code that ends up in cuquery, taken from the very packages that it was built with.

# `found` is a directory or a file, one or two levels below the package's prefix.
function(cuquery_install_license name found conda_package apt_package)
  cmake_path(GET found PARENT_PATH parent)
  cmake_path(GET parent PARENT_PATH grandparent)
  file(GLOB records "${parent}/conda-meta/${conda_package}-[0-9]*.json" "${grandparent}/conda-meta/${conda_package}-[0-9]*.json")
  if(records)
    list(GET records 0 record)
    file(READ "${record}" record)
    string(JSON unpacked ERROR_VARIABLE ignored GET "${record}" link source)
    file(GLOB_RECURSE licenses "${unpacked}/info/licenses/*")
  else()
    file(GLOB licenses "/usr/share/doc/${apt_package}/copyright")
  endif()
  if(licenses)
    list(GET licenses 0 license)
    configure_file("${license}" "licenses/${name}.txt" COPYONLY)
  else()
    message(STATUS "No licence file found for ${name}; add it to any package that you distribute")
  endif()
endfunction()

cuquery_install_license(fmt "${CUQUERY_FMT_INCLUDE}" fmt libfmt-dev)
cuquery_install_license(nlohmann-json "${CUQUERY_JSON_INCLUDE}" nlohmann_json nlohmann-json3-dev)
cuquery_install_license(zstd "${CUQUERY_ZSTD_LIBRARY}" zstd-static libzstd-dev)
cuquery_install_license(lz4 "${CUQUERY_LZ4_LIBRARY}" lz4-c-static liblz4-dev)
if(CUQUERY_CLI)
  cuquery_install_license(CLI11 "${CUQUERY_CLI11_INCLUDE}" cli11 libcli11-dev)
endif()

# cuda_occupancy.h is compiled in, and asks that its notice be passed on.
file(READ "${CUQUERY_CUDA_INCLUDE}/cuda_occupancy.h" header)
string(FIND "${header}" "*/" end)
string(SUBSTRING "${header}" 0 ${end} notice)
file(WRITE "${PROJECT_BINARY_DIR}/licenses/cuda-occupancy.txt" "${notice}*/\n")

install(DIRECTORY "${PROJECT_BINARY_DIR}/licenses" TYPE DOC)
