#pragma once

#include <string_view>

namespace cuquery {

/// The error numbers that cuquery reasons about. The driver and the runtime share them.
namespace cudaError {
inline constexpr int outOfMemory = 2, notInitialized = 3, stubLibrary = 34, insufficientDriver = 35,
                     deviceUnavailable = 46, noDevice = 100, invalidDevice = 101, notLicensed = 102,
                     noKernelImage = 209, eccUncorrectable = 214, jitCompilerNotFound = 221, ptxTooNew = 222,
                     operatingSystem = 304, systemNotReady = 802, driverMismatch = 803, compatUnsupported = 804,
                     mpsConnectionFailed = 805, unknown = 999;
}  // namespace cudaError

/// The runtime's wording, which people search for. A stub or a snapshot cannot be asked for it.
constexpr std::string_view cudaErrorText(int code) {
  using namespace cudaError;
  switch (code) {
    case 1: return "invalid argument";
    case outOfMemory: return "out of memory";
    case notInitialized: return "initialization error";
    case stubLibrary: return "CUDA driver is a stub library";
    case insufficientDriver: return "CUDA driver version is insufficient for CUDA runtime version";
    case deviceUnavailable: return "CUDA-capable device(s) is/are busy or unavailable";
    case noDevice: return "no CUDA-capable device is detected";
    case invalidDevice: return "invalid device ordinal";
    case notLicensed: return "device doesn't have valid Grid license";
    case 200: return "device kernel image is invalid";
    case noKernelImage: return "no kernel image is available for execution on the device";
    case eccUncorrectable: return "uncorrectable ECC error encountered";
    case 218: return "a PTX JIT compilation failed";
    case jitCompilerNotFound: return "PTX JIT compiler library not found";
    case ptxTooNew: return "the provided PTX was compiled with an unsupported toolchain";
    case operatingSystem: return "OS call failed or operation not supported on this OS";
    case 700: return "an illegal memory access was encountered";
    case 719: return "unspecified launch failure";
    case 800: return "operation not permitted";
    case 801: return "operation not supported";
    case systemNotReady: return "system not yet initialized";
    case driverMismatch: return "system has unsupported display driver / cuda driver combination";
    case compatUnsupported: return "forward compatibility was attempted on non supported HW";
    case mpsConnectionFailed: return "MPS client failed to connect to the MPS control daemon or the MPS server";
    case unknown: return "unknown error";
    default: return "see CUresult in cuda.h";
  }
}

}  // namespace cuquery
