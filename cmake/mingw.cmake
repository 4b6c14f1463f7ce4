# Cross-compiles for Windows with Debian's g++-mingw-w64-x86-64-posix. scripts/build-windows gets what it needs.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)

# Nothing that is built may need a DLL of MinGW's.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

set(decoders "${CMAKE_CURRENT_LIST_DIR}/../.deps/windows")
set(CUQUERY_ZSTD_INCLUDE "${decoders}/libzstd/lib" CACHE PATH "")
set(CUQUERY_ZSTD_LIBRARY "${decoders}/libzstd/libzstd.a" CACHE FILEPATH "")
set(CUQUERY_LZ4_INCLUDE "${decoders}/lz4/lib" CACHE PATH "")
set(CUQUERY_LZ4_LIBRARY "${decoders}/lz4/liblz4.a" CACHE FILEPATH "")
set(CUQUERY_ZLIB_INCLUDE /usr/x86_64-w64-mingw32/include CACHE PATH "")
set(CUQUERY_ZLIB_LIBRARY /usr/x86_64-w64-mingw32/lib/libz.a CACHE FILEPATH "")
