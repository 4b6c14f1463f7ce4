#pragma once

#include "cuquery/field.hpp"
#include "driver/nvml_device.hpp"

/// The bits of `judgedRates` and `slowRates`.
namespace cuquery::rateName {
inline constexpr Choice memory{1 << 0, "memory"};
inline constexpr Choice hostToGpu{1 << 1, "host-to-gpu"};
inline constexpr Choice gpuToHost{1 << 2, "gpu-to-host"};
inline constexpr Choice fp32{1 << 3, "fp32"};
inline constexpr Choice fp64{1 << 4, "fp64"};
inline constexpr Choice tensor{1 << 5, "tensor"};
inline constexpr Choice nvlink{1 << 6, "nvlink"};
inline constexpr Choice heldLoad{1 << 7, "held-load"};
}  // namespace cuquery::rateName

/// cuquery's names for the values of the driver's and NVML's enumerations, and for the bits of their masks.
namespace cuquery::choices {

inline constexpr Choice operatingSystems[] = {{0, "linux"}, {1, "windows"}};
inline constexpr Choice driverModels[] = {{0, "wddm"}, {1, "tcc"}, {2, "mcdm"}};

inline constexpr Choice clockEvents[] = {{clockEvent::idle, "idle"},
                                         {clockEvent::applicationClocks, "application-clocks"},
                                         {clockEvent::powerCap, "power-cap"},
                                         {clockEvent::hardwareSlowdown, "hardware-slowdown"},
                                         {clockEvent::syncBoost, "sync-boost"},
                                         {clockEvent::softwareThermal, "software-thermal"},
                                         {clockEvent::hardwareThermal, "hardware-thermal"},
                                         {clockEvent::powerBrake, "power-brake"},
                                         {clockEvent::displayClocks, "display-clocks"}};
inline constexpr Choice performanceStates[] = {
    {0, "P0"}, {1, "P1"}, {2, "P2"},   {3, "P3"},   {4, "P4"},   {5, "P5"},   {6, "P6"},   {7, "P7"},
    {8, "P8"}, {9, "P9"}, {10, "P10"}, {11, "P11"}, {12, "P12"}, {13, "P13"}, {14, "P14"}, {15, "P15"}};
inline constexpr Choice recoveryActions[] = {{recovery::none, "none"},
                                             {recovery::reset, "reset"},
                                             {recovery::reboot, "reboot"},
                                             {recovery::drainPeers, "drain-peers"},
                                             {recovery::drainAndReset, "drain-and-reset"},
                                             {recovery::imexDomain, "recover-imex-domain"}};
inline constexpr Choice fabricStates[] = {{int(Fabric::none), "none"},         {int(Fabric::notStarted), "not-started"},
                                          {int(Fabric::starting), "starting"}, {int(Fabric::ready), "ready"},
                                          {int(Fabric::failed), "failed"},     {int(Fabric::unhealthy), "unhealthy"}};
inline constexpr Choice virtualizationModes[] = {
    {0, "none"}, {1, "pass-through"}, {2, "vgpu"}, {3, "vgpu-host"}, {4, "vsga-host"}};
inline constexpr Choice rates[] = {rateName::memory, rateName::hostToGpu, rateName::gpuToHost, rateName::fp32,
                                   rateName::fp64,   rateName::tensor,    rateName::nvlink,    rateName::heldLoad};
inline constexpr Choice confidentialModes[] = {
    {int(Confidential::off), "off"}, {int(Confidential::ready), "ready"}, {int(Confidential::notReady), "not-ready"}};
inline constexpr Choice computeModes[] = {
    {0, "default"}, {1, "exclusive-thread"}, {2, "prohibited"}, {3, "exclusive-process"}};
inline constexpr Choice decompressors[] = {{1, "deflate"}, {2, "snappy"}, {4, "lz4"}};
inline constexpr Choice numaConfigs[] = {{0, "none"}, {1, "numa-node"}};
inline constexpr Choice handleTypes[] = {{1, "posix-fd"}, {2, "win32"}, {4, "win32-kmt"}, {8, "fabric"}};
inline constexpr Choice flushMethods[] = {{1, "host"}, {2, "memops"}};
inline constexpr Choice writeOrderings[] = {{0, "none"}, {100, "owner"}, {200, "all-devices"}};
inline constexpr Choice cachePreferences[] = {{0, "none"}, {1, "shared"}, {2, "l1"}, {3, "equal"}};
inline constexpr Choice schedulingPolicies[] = {{0, "auto"}, {1, "spin"}, {2, "yield"}, {4, "blocking-sync"}};
inline constexpr Choice contextFlags[] = {{0x01, "spin"},
                                          {0x02, "yield"},
                                          {0x04, "blocking-sync"},
                                          {0x08, "map-host"},
                                          {0x10, "lmem-resize-to-max"},
                                          {0x20, "coredump"},
                                          {0x40, "user-coredump"},
                                          {0x80, "sync-memops"}};

}  // namespace cuquery::choices
