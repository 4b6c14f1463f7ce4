// Every field of hosts and GPUs, in the order that pages show them: FIELD(name, description[, display][, source]).
// field_table.cpp makes a table of these rows, and field_table.hpp gives code a constant of each name, as field::uuid.
//
// An attribute's aliases hold its names in cuda.h and in the runtime, without their prefixes, where they differ from
// the field's. Mark a row as fixed only if no setting, module parameter or daemon can change it: those are remembered.

FIELD(hostname, {.label = "Hostname", .help = "The machine's name.", .group = host, .type = text,
    .stability = identity}, {.heading = "HOST", .shown = summary}, +[]() -> Value { return hostname(); })
FIELD(deviceCount, {.aliases = "count numDevices", .label = "GPUs", .help = "How many GPUs CUDA sees.", .group = host},
    {.shown = summary}, +[]() -> Value { return cudaDeviceCount(); })
FIELD(driverVersion, {.aliases = "driver", .label = "Driver", .help = "The NVIDIA driver's version.", .group = host,
    .type = version}, {.shown = summary}, +[] { return valueOr(kernelModuleVersion(),
    "the driver's version cannot be read", Cause::notRead); })
FIELD(cudaDriverVersion, {.aliases = "cuda cudaVersion", .label = "CUDA, up to",
    .help = "The newest CUDA that the driver supports, whichever toolkit is installed.", .group = host,
    .type = cudaVersion, .stability = fixed}, {.shown = summary}, cudaDriverVersion)
FIELD(libcudaPath, {.label = "Driver library", .help = "The libcuda.so.1 or nvcuda.dll that was loaded.", .group = host, .type = text,
    .syntax = Syntax::code}, libcudaPath)
FIELD(os, {.label = "System", .help = "The operating system.", .group = host, .type = choice,
    .choices = choices::operatingSystems, .since = 3}, +[]() -> Value { return static_cast<int>(thisSystem.kind); })
FIELD(toolkitVersion, {.aliases = "toolkit", .label = "Toolkit",
    .help = "The CUDA Toolkit that a build would use: that of the first nvcc on PATH.", .group = host, .type = version,
    .stability = reading, .since = 3}, derived::toolkitVersion)
FIELD(rdmaPortsUp, {.label = "RDMA ports up", .help = "The InfiniBand and RoCE ports that are active.", .group = host,
    .since = 3}, countOfRdmaPortsUp)
FIELD(rdmaRate, {.label = "RDMA rate", .help = "The rate of the slowest of those ports.", .group = host,
    .unit = bitsPerSecond, .since = 3}, rateOfSlowestRdmaPort)
FIELD(takenAt, {.label = "Taken at", .help = "When the machine was read, in seconds since 1970.", .group = host,
    .stability = reading, .since = 3}, {.shown = part}, +[]() -> Value { return secondsSince1970(); })
FIELD(age, {.label = "Age", .help = "The time since the snapshot was taken; 0 on a live machine.", .group = host,
    .unit = seconds, .stability = reading, .since = 3}, {.shown = part}, +[]() -> Value { return 0; })

FIELD(index, {.aliases = "ordinal", .label = "GPU",
    .help = "CUDA's ordinal, which CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER affect.", .group = identification,
    .stability = identity}, {.heading = "GPU", .shown = title},
    +[](DeviceReader& gpu) -> Value { return gpu.ordinal(); })
FIELD(name, {.label = "Name", .help = "The product's name.", .group = identification, .type = text,
    .syntax = Syntax::product}, {.shown = title, .abbreviate = withoutBrand}, ask<&CudaDevice::name>)
FIELD(computeCapability, {.aliases = "cc computeCap", .label = "Compute capability",
    .help = "The version of the hardware's feature set.", .group = identification, .type = capability,
    .stability = fixed}, {.heading = "CC", .shown = summary}, derived::computeCapability)
FIELD(major, {.aliases = "COMPUTE_CAPABILITY_MAJOR", .attribute = CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
    .label = "Capability, major", .help = "The compute capability before the dot.", .group = identification,
    .stability = fixed}, {.shown = part})
FIELD(minor, {.aliases = "COMPUTE_CAPABILITY_MINOR", .attribute = CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
    .label = "Capability, minor", .help = "The compute capability after the dot.", .group = identification,
    .stability = fixed}, {.shown = part})
FIELD(architecture, {.aliases = "arch", .label = "Architecture", .help = "The generation's name.",
    .group = identification, .type = architecture, .stability = fixed}, {.shown = summary}, derived::architecture)
FIELD(uuid, {.label = "UUID", .help = "The unique identifier; it starts with MIG- for a MIG instance.",
    .group = identification, .type = text, .syntax = Syntax::uuid, .stability = identity}, {.shown = summary,
    .abbreviate = uuidPrefix}, ask<&CudaDevice::uuid>)
FIELD(pciAddress, {.aliases = "pciBusIdString", .label = "PCI address",
    .help = "Domain, bus, device and function, as the driver spells them.", .group = identification, .type = text,
    .syntax = Syntax::pciAddress, .stability = identity}, {.heading = "PCI", .shown = summary,
    .abbreviate = withoutDomain}, ask<&CudaDevice::pciAddress>)
FIELD(nvmlIndex, {.label = "nvidia-smi index", .help = "The GPU's index in nvidia-smi, which can differ from CUDA's.",
    .group = identification, .stability = identity}, {.heading = "SMI", .shown = summary}, &NvmlDevice::index)
FIELD(cpuAffinity, {.label = "Nearest CPUs", .help = "The CPUs next to the GPU, as a list that taskset -c takes.",
    .group = identification, .type = text, .syntax = Syntax::numbers, .stability = identity, .since = 2},
    {.shown = summary}, derived::cpuAffinity)
FIELD(nearestNics, {.label = "Nearest NICs", .help = "The RDMA devices that are closest to the GPU.",
    .group = identification, .type = texts, .syntax = Syntax::code, .stability = identity, .since = 2},
    {.shown = summary}, derived::nearestNics)
FIELD(serialNumber, {.aliases = "serial", .label = "Serial number", .help = "The number that is printed on the board.",
    .group = identification, .type = text, .stability = identity, .since = 2}, &NvmlDevice::serialNumber)
FIELD(vbiosVersion, {.aliases = "vbios", .label = "VBIOS", .help = "The version of the board's firmware.",
    .group = identification, .type = text, .since = 2}, &NvmlDevice::vbiosVersion)
FIELD(migInstance, {.label = "MIG instance", .help = "This device is a slice of a partitioned GPU.",
    .group = identification, .type = flag}, +[](DeviceReader& gpu) -> Value { return gpu.cuda().isMigInstance(); })
FIELD(pciDomainID, {.attribute = CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, .label = "PCI domain",
    .help = "The domain in the PCI address.", .group = identification, .stability = identity})
FIELD(pciBusID, {.attribute = CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, .label = "PCI bus", .help = "The bus in the PCI address.",
    .group = identification, .stability = identity})
FIELD(pciDeviceID, {.attribute = CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, .label = "PCI slot",
    .help = "The device number in the PCI address.", .group = identification, .stability = identity})
FIELD(gpuPciDeviceID, {.attribute = newer::CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, .label = "PCI device and vendor ID",
    .help = "The product's ID in the upper 16 bits and the vendor's in the lower.", .group = identification,
    .unit = hexadecimal})
FIELD(gpuPciSubsystemID, {.attribute = newer::CU_DEVICE_ATTRIBUTE_GPU_PCI_SUBSYSTEM_ID,
    .label = "PCI subsystem and vendor ID", .help = "The board's ID in the upper 16 bits and its maker's in the lower.",
    .group = identification, .unit = hexadecimal})
FIELD(isMultiGpuBoard, {.aliases = "MULTI_GPU_BOARD", .attribute = CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD,
    .label = "On a multi-GPU board", .help = "The board carries more than one GPU.", .group = identification,
    .type = flag})
FIELD(multiGpuBoardGroupID, {.attribute = CU_DEVICE_ATTRIBUTE_MULTI_GPU_BOARD_GROUP_ID, .label = "Board group",
    .help = "A number shared by the GPUs of one board.", .group = identification, .mayBeNegative = true,
    .stability = identity})
FIELD(luid, {.label = "LUID", .help = "The adapter's identifier on Windows, as its eight bytes in hexadecimal.",
    .group = identification, .type = text, .stability = identity}, ask<&CudaDevice::luid>)
FIELD(luidDeviceNodeMask, {.label = "LUID node mask", .help = "The adapter's node mask on Windows.",
    .group = identification, .stability = identity}, ask<&CudaDevice::luidNodeMask>)

FIELD(multiProcessorCount, {.aliases = "sms smCount", .attribute = CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
    .label = "Multiprocessors", .help = "Streaming multiprocessors (SMs).", .group = compute, .stability = fixed},
    {.heading = "SMS", .shown = summary})
FIELD(cudaCoresPerMultiProcessor, {.aliases = "cudaCoresPerSm", .label = "CUDA cores per SM",
    .help = "FP32 units in each multiprocessor.", .group = compute, .stability = fixed}, {.shown = summary},
    derived::coresPerMultiprocessor)
FIELD(cudaCores, {.label = "CUDA cores", .help = "FP32 units in the whole GPU.", .group = compute, .stability = fixed},
    {.shown = summary}, derived::cudaCores)
FIELD(tensorCores, {.label = "Tensor cores", .help = "Matrix units in the whole GPU.", .group = compute,
    .stability = fixed}, {.shown = summary}, derived::tensorCores)
FIELD(clockRate, {.aliases = "coreClockRate", .attribute = CU_DEVICE_ATTRIBUTE_CLOCK_RATE,
    .label = "Core clock, at most", .help = "The driver's nominal clock for the multiprocessors, not the present one.",
    .group = compute, .unit = kilohertz}, {.shown = summary})
FIELD(peakFp32Flops, {.label = "Peak FP32",
    .help = "The bound for fused multiply-adds at the core clock, without tensor cores.", .group = compute,
    .unit = flops}, {.shown = summary}, derived::peakFp32)
FIELD(peakFp64Flops, {.label = "Peak FP64", .help = "The bound for fused multiply-adds in FP64.", .group = compute,
    .unit = flops}, {.shown = summary}, derived::peakFp64)
FIELD(singleToDoublePrecisionPerfRatio, {.attribute = CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO,
    .label = "FP32 to FP64 ratio", .help = "How many times faster single precision runs than double.", .group = compute,
    .stability = fixed})
FIELD(precisions, precisionsField(compute, fixed), {.shown = summary}, derived::precisions)
FIELD(fp16, precisionFlag(fp16, compute, fixed), {.shown = part}, derived::computesIn<fp16>)
FIELD(bf16, precisionFlag(bf16, compute, fixed), {.shown = part}, derived::computesIn<bf16>)
FIELD(tf32, precisionFlag(tf32, compute, fixed), {.shown = part}, derived::computesIn<tf32>)
FIELD(fp8, precisionFlag(fp8, compute, fixed), {.shown = part}, derived::computesIn<fp8>)
FIELD(fp6, precisionFlag(fp6, compute, fixed), {.shown = part}, derived::computesIn<fp6>)
FIELD(fp4, precisionFlag(fp4, compute, fixed), {.shown = part}, derived::computesIn<fp4>)

FIELD(totalGlobalMem, {.aliases = "memory totalMemory", .label = "Total",
    .help = "Memory that CUDA can use; nvidia-smi adds what the driver reserves.", .group = memory, .unit = bytes},
    {.heading = "MEMORY", .shown = summary}, ask<&CudaDevice::totalMemory>)
FIELD(freeMem, {.aliases = "freeMemory", .label = "Free",
    .help = "Memory that no process holds now. For an integrated GPU it is the system's.", .group = memory,
    .unit = bytes, .stability = reading}, {.heading = "FREE", .shown = summary}, &NvmlDevice::freeMemory)
FIELD(usedMem, {.aliases = "usedMemory", .label = "Used", .help = "Memory that processes hold now.", .group = memory,
    .unit = bytes, .stability = reading}, {.heading = "USED", .shown = summary}, &NvmlDevice::usedMemory)
FIELD(memoryBandwidth, {.label = "Peak bandwidth", .help = "The bound given by the memory clock and the bus width.",
    .group = memory, .unit = bytesPerSecond}, {.shown = summary}, derived::memoryBandwidth)
FIELD(memBandwidthGBs, {.label = "Peak bandwidth, GB/s", .help = "The peak bandwidth in whole GB/s.", .group = memory},
    {.shown = part}, derived::memoryBandwidthInGigabytes)
FIELD(memoryClockRate, {.aliases = "memClockRate", .attribute = CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE,
    .label = "Memory clock, at most", .help = "The memory's top clock; not to be trusted on an integrated GPU.",
    .group = memory, .unit = kilohertz}, {.shown = summary})
FIELD(memoryBusWidth, {.aliases = "memBusWidth GLOBAL_MEMORY_BUS_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, .label = "Bus width",
    .help = "The width of the memory interface.", .group = memory, .unit = bits, .stability = fixed},
    {.shown = summary})
FIELD(l2CacheSize, {.attribute = CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, .label = "L2 cache",
    .help = "The size of the second-level cache.", .group = memory, .unit = bytes, .stability = fixed},
    {.shown = summary})
FIELD(ECCEnabled, {.aliases = "ecc", .attribute = CU_DEVICE_ATTRIBUTE_ECC_ENABLED, .label = "ECC",
    .help = "Error correction is switched on.", .group = memory, .type = flag}, {.shown = summary})
FIELD(integrated, {.attribute = CU_DEVICE_ATTRIBUTE_INTEGRATED, .label = "Shared with the host",
    .help = "The GPU uses the host's memory instead of its own.", .group = memory, .type = flag, .stability = fixed})
FIELD(totalConstMem, {.aliases = "TOTAL_CONSTANT_MEMORY", .attribute = CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY,
    .label = "Constant memory", .help = "Room for __constant__ variables.", .group = memory, .unit = bytes,
    .stability = fixed})
FIELD(persistingL2CacheMaxSize, {.aliases = "MAX_PERSISTING_L2_CACHE_SIZE",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE, .label = "Persisting L2, at most",
    .help = "How much of L2 can be set aside for data that should stay.", .group = memory, .unit = bytes})
FIELD(accessPolicyMaxWindowSize, {.aliases = "MAX_ACCESS_POLICY_WINDOW_SIZE",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE, .label = "Access policy window",
    .help = "The largest range that one L2 access policy can cover.", .group = memory, .unit = bytes,
    .stability = fixed})
FIELD(globalL1CacheSupported, {.attribute = CU_DEVICE_ATTRIBUTE_GLOBAL_L1_CACHE_SUPPORTED,
    .label = "L1 caches global memory", .help = "Global loads can be kept in L1.", .group = memory, .type = flag,
    .stability = fixed})
FIELD(localL1CacheSupported, {.attribute = CU_DEVICE_ATTRIBUTE_LOCAL_L1_CACHE_SUPPORTED,
    .label = "L1 caches local memory", .help = "Per-thread local memory can be kept in L1.", .group = memory,
    .type = flag, .stability = fixed})
FIELD(memPitch, {.aliases = "MAX_PITCH", .attribute = CU_DEVICE_ATTRIBUTE_MAX_PITCH, .label = "Copy pitch, at most",
    .help = "The longest row stride in a pitched copy.", .group = memory, .unit = bytes, .stability = fixed})
FIELD(memSyncDomainCount, {.attribute = CU_DEVICE_ATTRIBUTE_MEM_SYNC_DOMAIN_COUNT, .label = "Synchronisation domains",
    .help = "Domains that keep one kernel's fences from waiting on another's writes.", .group = memory,
    .stability = fixed})
FIELD(genericCompressionSupported, {.attribute = CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED,
    .label = "Compressible memory", .help = "Allocations can be compressed transparently.", .group = memory,
    .type = flag})
FIELD(memDecompressAlgorithmMask, {.attribute = newer::CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_ALGORITHM_MASK,
    .label = "Hardware decompression", .help = "The formats that the decompression engine reads.", .group = memory,
    .type = mask, .choices = choices::decompressors})
FIELD(memDecompressMaximumLength, {.attribute = newer::CU_DEVICE_ATTRIBUTE_MEM_DECOMPRESS_MAXIMUM_LENGTH,
    .label = "Decompression length", .help = "The most that one hardware decompression can handle.", .group = memory,
    .unit = bytes})

FIELD(sharedMemPerBlock, {.aliases = "MAX_SHARED_MEMORY_PER_BLOCK SHARED_MEMORY_PER_BLOCK",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, .label = "Per block, default",
    .help = "What a block gets without asking.", .group = shared, .unit = bytes, .stability = fixed},
    {.shown = summary})
FIELD(sharedMemPerBlockOptin, {.aliases = "MAX_SHARED_MEMORY_PER_BLOCK_OPTIN",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, .label = "Per block, opt-in",
    .help = "What a block gets if its kernel opts in.", .group = shared, .unit = bytes, .stability = fixed},
    {.shown = summary})
FIELD(sharedMemPerMultiprocessor, {.aliases = "maxSharedMemPerSm MAX_SHARED_MEMORY_PER_MULTIPROCESSOR",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, .label = "Per SM",
    .help = "What the resident blocks of a multiprocessor divide.", .group = shared, .unit = bytes, .stability = fixed},
    {.shown = summary})
FIELD(reservedSharedMemPerBlock, {.aliases = "RESERVED_SHARED_MEMORY_PER_BLOCK",
    .attribute = CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK, .label = "Reserved per block",
    .help = "What the driver keeps for itself in each block.", .group = shared, .unit = bytes, .stability = fixed})

FIELD(warpSize, {.aliases = "simdWidth", .attribute = CU_DEVICE_ATTRIBUTE_WARP_SIZE, .label = "Warp size",
    .help = "Threads that execute together.", .group = limits, .stability = fixed}, {.shown = summary})
FIELD(maxThreadsPerBlock, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, .label = "Threads per block",
    .help = "Most threads in a block.", .group = limits, .stability = fixed}, {.shown = summary})
FIELD(maxThreadsPerMultiProcessor, {.aliases = "maxThreadsPerSm",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, .label = "Threads per SM",
    .help = "Most threads resident in a multiprocessor.", .group = limits, .stability = fixed}, {.shown = summary})
FIELD(maxBlocksPerMultiProcessor, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR,
    .label = "Blocks per SM", .help = "Most blocks resident in a multiprocessor.", .group = limits, .stability = fixed},
    {.shown = summary})
FIELD(regsPerBlock, {.aliases = "MAX_REGISTERS_PER_BLOCK REGISTERS_PER_BLOCK",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, .label = "Registers per block",
    .help = "Most 32-bit registers that a block can use.", .group = limits, .stability = fixed})
FIELD(regsPerMultiprocessor, {.aliases = "MAX_REGISTERS_PER_MULTIPROCESSOR",
    .attribute = CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, .label = "Registers per SM",
    .help = "32-bit registers that resident threads share.", .group = limits, .stability = fixed}, {.shown = summary})
FIELD(maxThreadsDim, {.aliases = "maxBlockDim", .label = "Block size", .help = "The largest block: x, y and z.",
    .group = limits, .type = integers, .stability = fixed}, {.shown = summary},
    derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z>)
FIELD(maxBlockDimX, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, .label = "Block size: x",
    .help = "The largest block: its x extent.", .group = limits, .stability = fixed}, {.shown = part})
FIELD(maxBlockDimY, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, .label = "Block size: y",
    .help = "The largest block: its y extent.", .group = limits, .stability = fixed}, {.shown = part})
FIELD(maxBlockDimZ, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, .label = "Block size: z",
    .help = "The largest block: its z extent.", .group = limits, .stability = fixed}, {.shown = part})
FIELD(maxGridSize, {.label = "Grid size", .help = "The largest grid: x, y and z.", .group = limits, .type = integers,
    .stability = fixed}, {.shown = summary}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z>)
FIELD(maxGridDimX, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, .label = "Grid size: x",
    .help = "The largest grid: its x extent.", .group = limits, .stability = fixed}, {.shown = part})
FIELD(maxGridDimY, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, .label = "Grid size: y",
    .help = "The largest grid: its y extent.", .group = limits, .stability = fixed}, {.shown = part})
FIELD(maxGridDimZ, {.attribute = CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, .label = "Grid size: z",
    .help = "The largest grid: its z extent.", .group = limits, .stability = fixed}, {.shown = part})

FIELD(gpuUtilization, {.aliases = "utilization util", .label = "Utilisation",
    .help = "The share of the last moment in which a kernel ran.", .group = state, .unit = percent,
    .stability = reading}, {.heading = "LOAD", .shown = summary}, &NvmlDevice::gpuUtilization)
FIELD(memoryUtilization, {.label = "Memory utilisation",
    .help = "The share of the last moment in which memory was read or written.", .group = state, .unit = percent,
    .stability = reading}, &NvmlDevice::memoryUtilization)
FIELD(temperature, {.label = "Temperature", .help = "The chip's temperature.", .group = state, .unit = celsius,
    .mayBeNegative = true, .stability = reading}, {.heading = "TEMP", .shown = summary}, &NvmlDevice::temperature)
FIELD(memoryTemperature, {.label = "Memory temperature", .help = "The memory's temperature.", .group = state,
    .unit = celsius, .stability = reading, .since = 2}, &NvmlDevice::memoryTemperature)
FIELD(fanSpeed, {.label = "Fan", .help = "The fan's intended speed, as a share of its top speed.", .group = state,
    .unit = percent, .stability = reading, .since = 2}, &NvmlDevice::fanSpeed)
FIELD(powerDraw, {.aliases = "power", .label = "Power", .help = "What the board draws now.", .group = state,
    .unit = milliwatts, .stability = reading}, {.heading = "POWER", .shown = summary}, &NvmlDevice::powerDraw)
FIELD(instantPowerDraw, {.label = "Power, not averaged",
    .help = "The latest sample of the power. From Ampere on, powerDraw is the mean of a second.", .group = state,
    .unit = milliwatts, .stability = reading, .since = 3}, &NvmlDevice::instantPowerDraw)
FIELD(powerLimit, {.label = "Power limit", .help = "The limit that is in force.", .group = state, .unit = milliwatts},
    {.shown = summary}, &NvmlDevice::powerLimit)
FIELD(defaultPowerLimit, {.label = "Default power limit", .help = "The limit that the board starts with.",
    .group = state, .unit = milliwatts, .since = 2}, &NvmlDevice::defaultPowerLimit)
FIELD(currentSmClock, {.label = "Core clock, now", .help = "The multiprocessors' present clock.", .group = state,
    .unit = kilohertz, .stability = reading, .since = 2}, {.shown = summary}, &NvmlDevice::smClock)
FIELD(currentMemoryClock, {.label = "Memory clock, now", .help = "The memory's present clock.", .group = state,
    .unit = kilohertz, .stability = reading, .since = 2}, &NvmlDevice::memoryClock)
FIELD(clockEvents, {.label = "Clocks held by",
    .help = "What holds the clocks down now; nvidia-smi calls these clocks event reasons.", .group = state,
    .type = mask, .choices = choices::clockEvents, .stability = reading, .since = 2}, {.shown = summary},
    &NvmlDevice::clockEvents)
FIELD(performanceState, {.aliases = "pstate", .label = "Performance state", .help = "From P0, the fastest, to P15.",
    .group = state, .type = choice, .choices = choices::performanceStates, .stability = reading, .since = 2},
    &NvmlDevice::performanceState)
FIELD(pcieGeneration, {.label = "PCIe generation", .help = "The link's present generation, which drops on an idle GPU.",
    .group = state, .stability = reading}, {.shown = summary}, &NvmlDevice::pcieGeneration)
FIELD(maxPcieGeneration, {.label = "PCIe generation, at most",
    .help = "The best generation that the GPU and its slot share.", .group = state}, &NvmlDevice::maxPcieGeneration)
FIELD(pcieWidth, {.label = "PCIe lanes", .help = "The link's present width.", .group = state, .stability = reading},
    {.shown = summary}, &NvmlDevice::pcieWidth)
FIELD(maxPcieWidth, {.label = "PCIe lanes, at most", .help = "The widest link that NVML names; the slot may be narrower.",
    .group = state}, &NvmlDevice::maxPcieWidth)
FIELD(slotPcieGeneration, {.label = "Slot's PCIe generation", .help = "The best generation of the port above the GPU.",
    .group = state, .since = 3}, &NvmlDevice::slotPcieGeneration)
FIELD(slotPcieWidth, {.label = "Slot's PCIe lanes", .help = "The width of the port above the GPU.", .group = state,
    .since = 3}, &NvmlDevice::slotPcieWidth)
FIELD(external, {.label = "External", .help = "The GPU hangs on a cable, such as Thunderbolt.", .group = state,
    .type = flag, .since = 3}, &NvmlDevice::isExternal)
FIELD(pcieReplays, {.label = "PCIe replays", .help = "Packets that the link has had to send again.", .group = state,
    .stability = reading, .since = 2}, &NvmlDevice::pcieReplays)
FIELD(nvlinkCount, {.aliases = "nvlinks", .label = "Active NVLinks", .help = "NVLink links that are up.",
    .group = state}, {.shown = summary}, &NvmlDevice::activeNvLinks)
FIELD(nvlinksDown, {.label = "Inactive NVLinks", .help = "NVLink links that the GPU has and that are down.",
    .group = state, .since = 3}, &NvmlDevice::inactiveNvLinks)
FIELD(processCount, {.label = "Process count",
    .help = "Compute processes on the GPU. A container may not see those outside it.", .group = state,
    .stability = reading, .since = 2},  &NvmlDevice::processCount)
FIELD(processes, {.label = "Processes",
    .help = "Each compute process in words: its ID, its name if that is certain, and its memory.", .group = state,
    .type = texts, .syntax = Syntax::code, .stability = reading, .since = 2}, {.shown = summary},
    &NvmlDevice::processDescriptions)
FIELD(processIds, {.label = "Process IDs", .help = "The ID of each compute process.", .group = state, .type = integers,
    .stability = reading, .since = 2}, {.shown = part}, &NvmlDevice::processIds)
FIELD(desktopProcessIds, {.label = "Desktop's process IDs",
    .help = "Those of them that only draw. Windows lists these too, and they are no tenants.", .group = state,
    .type = integers, .stability = reading, .since = 3}, {.shown = part}, &NvmlDevice::desktopProcessIds)
FIELD(processNames, {.label = "Command of each process",
    .help = "The name of each one's program, never its arguments. It is empty where that is not certain.", .group = state,
    .type = texts, .syntax = Syntax::code, .stability = reading, .since = 3}, {.shown = part}, &NvmlDevice::processNames)
FIELD(processUsers, {.label = "User of each process", .help = "The owner of each, and empty where that is not certain.",
    .group = state, .type = texts, .syntax = Syntax::code, .stability = reading, .since = 3}, {.shown = part},
    &NvmlDevice::processUsers)
FIELD(users, {.label = "Users", .help = "Those owners, each once, without those of a desktop's processes.", .group = state,
    .type = texts, .syntax = Syntax::code, .stability = reading, .since = 3}, &NvmlDevice::users)
FIELD(processMemory, {.label = "Memory of each process",
    .help = "The bytes that each compute process holds, in the same order.", .group = state, .type = integers,
    .unit = bytes, .stability = reading, .since = 2}, {.shown = part}, &NvmlDevice::processMemory)

FIELD(health, {.label = "Verdict",
    .help = "The verdict on the signals that this GPU has. It is unknown if one could not be read.", .group = ofHealth,
    .type = choice, .choices = healthChoices, .since = 2}, {.shown = summary, .toneOf = toneOfHealth}, FromVerdict{})
FIELD(healthy, {.label = "Healthy", .help = "The verdict is ok.", .group = ofHealth, .type = flag, .since = 2},
    {.shown = part}, FromVerdict{})
FIELD(healthIssues, {.label = "Issues", .help = "The signals that are bad.", .group = ofHealth, .type = mask,
    .choices = healthSignal::all, .stability = reading, .since = 2}, {.shown = summary}, FromVerdict{})
FIELD(healthUnchecked, {.label = "Not checked",
    .help = "The signals that this GPU or driver lacks, or that could not be read.", .group = ofHealth, .type = mask,
    .choices = healthSignal::all, .stability = reading, .since = 2}, {.shown = summary}, FromVerdict{})
FIELD(recoveryAction, {.label = "Recovery action",
    .help = "What the driver asks to be done before the GPU is used again.", .group = ofHealth, .type = choice,
    .choices = choices::recoveryActions, .stability = reading, .since = 2}, &NvmlDevice::recoveryAction)
FIELD(correctedEccErrors, {.label = "ECC errors, corrected",
    .help = "Memory errors that were corrected since the driver loaded.", .group = ofHealth, .stability = reading,
    .since = 2}, &NvmlDevice::correctedErrors)
FIELD(uncorrectedEccErrors, {.label = "ECC errors, uncorrected",
    .help = "Memory errors that could not be corrected since the driver loaded.", .group = ofHealth,
    .stability = reading, .since = 2}, &NvmlDevice::uncorrectedErrors)
FIELD(lifetimeCorrectedEccErrors, {.label = "Corrected, for life",
    .help = "Corrected memory errors in the board's life.", .group = ofHealth, .stability = reading, .since = 2},
    &NvmlDevice::lifetimeCorrectedErrors)
FIELD(lifetimeUncorrectedEccErrors, {.label = "Uncorrected, for life",
    .help = "Uncorrected memory errors in the board's life.", .group = ofHealth, .stability = reading, .since = 2},
    &NvmlDevice::lifetimeUncorrectedErrors)
FIELD(remappedRowsCorrectable, {.label = "Remapped rows, correctable",
    .help = "Memory rows that were replaced after corrected errors.", .group = ofHealth, .stability = reading,
    .since = 2}, &NvmlDevice::rowsRemappedForCorrectable)
FIELD(remappedRowsUncorrectable, {.label = "Remapped rows, uncorrectable",
    .help = "Memory rows that were replaced after uncorrected errors.", .group = ofHealth, .stability = reading,
    .since = 2}, &NvmlDevice::rowsRemappedForUncorrectable)
FIELD(remapPending, {.label = "Remap pending", .help = "A memory row will be replaced at the next reset.",
    .group = ofHealth, .type = flag, .stability = reading, .since = 2}, &NvmlDevice::remapPending)
FIELD(remapFailed, {.label = "Remap failed", .help = "A bad memory row could not be replaced.", .group = ofHealth,
    .type = flag, .stability = reading, .since = 2}, &NvmlDevice::remapFailed)
FIELD(retiredPages, {.label = "Retired pages",
    .help = "Memory pages taken out of use, which GPUs before Ampere do instead of remapping.", .group = ofHealth,
    .stability = reading, .since = 2}, &NvmlDevice::retiredPages)
FIELD(retirementPending, {.label = "Retirement pending", .help = "A memory page will be retired at the next reset.",
    .group = ofHealth, .type = flag, .stability = reading, .since = 2}, &NvmlDevice::retirementPending)
FIELD(repairPending, {.label = "Repair pending",
    .help = "A memory channel or a pair of SMs will be replaced at the next reset.", .group = ofHealth, .type = flag,
    .stability = reading, .since = 2}, &NvmlDevice::repairPending)
FIELD(unrepairableMemory, {.label = "Unrepairable memory", .help = "The GPU has bad memory that it cannot replace.",
    .group = ofHealth, .type = flag, .stability = reading, .since = 2}, &NvmlDevice::unrepairableMemory)
FIELD(sramThresholdExceeded, {.label = "SRAM threshold passed",
    .help = "Uncorrected errors in on-chip memory have passed NVIDIA's limit. Only root may read it.",
    .group = ofHealth, .type = flag, .stability = reading, .since = 2}, &NvmlDevice::sramThresholdExceeded)
FIELD(fabricState, {.label = "Fabric", .help = "Where the GPU stands with the NVSwitch fabric.", .group = ofHealth,
    .type = choice, .choices = choices::fabricStates, .stability = reading, .since = 2}, &NvmlDevice::fabricState)
FIELD(correctedPcieErrors, {.label = "PCIe errors, corrected", .help = "Errors that the GPU's link has corrected.",
    .group = ofHealth, .stability = reading, .since = 3}, &NvmlDevice::correctedPcieErrors)
FIELD(uncorrectedPcieErrors, {.label = "PCIe errors, uncorrected",
    .help = "Errors that could not be corrected, on the GPU or a bridge above it.", .group = ofHealth,
    .stability = reading, .since = 3}, &NvmlDevice::uncorrectedPcieErrors)
FIELD(xids, {.label = "Xids", .help = "The Xid codes in the kernel's log for this GPU since the driver loaded.",
    .group = ofHealth, .type = integers, .stability = reading, .since = 3}, &NvmlDevice::xids)
FIELD(xidEvents, {.label = "Xid events",
    .help = "The latest event of each Xid and SXid in words, without those that a program caused.", .group = ofHealth,
    .type = texts, .syntax = Syntax::code, .stability = reading, .since = 3}, &NvmlDevice::xidEvents)
FIELD(xidIncidents, {.label = "Xid incidents",
    .help = "How many seconds ago each separate incident of the hardware was logged.", .group = ofHealth,
    .type = integers, .stability = reading, .since = 3}, {.shown = part}, &NvmlDevice::xidIncidents)
FIELD(inforomValid, {.label = "InfoROM valid",
    .help = "The board's own records pass their checksum. This is slow, so it is read only by name and by doctor.",
    .group = ofHealth, .type = flag, .stability = reading, .since = 2}, &NvmlDevice::inforomValid)

FIELD(computeMode, {.attribute = CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, .label = "Compute mode",
    .help = "Which processes may create contexts.", .group = modes, .type = choice, .choices = choices::computeModes},
    {.shown = summary, .toneOf = toneOfComputeMode})
FIELD(migMode, {.label = "MIG mode", .help = "The physical GPU is set to be partitioned.", .group = modes,
    .type = flag}, {.shown = summary}, &NvmlDevice::migMode)
FIELD(pendingMigMode, {.label = "MIG mode, after a reset", .help = "The MIG mode that the next reset will bring.",
    .group = modes, .type = flag, .since = 2}, &NvmlDevice::pendingMigMode)
FIELD(pendingEccEnabled, {.label = "ECC, after a reboot",
    .help = "Whether error correction will be on after the next reboot.", .group = modes, .type = flag, .since = 2},
    &NvmlDevice::pendingEccMode)
FIELD(virtualizationMode, {.label = "Virtualisation", .help = "How the GPU is given to a virtual machine.",
    .group = modes, .type = choice, .choices = choices::virtualizationModes, .since = 2},
    &NvmlDevice::virtualizationMode)
FIELD(confidentialMode, {.label = "Confidential mode",
    .help = "Whether copies are encrypted, and if so whether the GPU may take work yet.", .group = modes,
    .type = choice, .choices = choices::confidentialModes, .since = 3}, &NvmlDevice::confidentialMode)
FIELD(persistenceMode, {.label = "Persistence mode", .help = "The driver keeps the GPU ready while nothing uses it.",
    .group = modes, .type = flag}, &NvmlDevice::persistenceMode)
FIELD(kernelExecTimeoutEnabled, {.aliases = "watchdog KERNEL_EXEC_TIMEOUT",
    .attribute = CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, .label = "Kernel watchdog",
    .help = "Long kernels are killed, as on a GPU that drives a display.", .group = modes, .type = flag},
    {.shown = summary})
FIELD(mpsEnabled, {.attribute = newer::CU_DEVICE_ATTRIBUTE_MPS_ENABLED, .label = "Shared through MPS",
    .help = "Contexts go through the Multi-Process Service.", .group = modes, .type = flag})
FIELD(driverModel, {.label = "Driver model", .help = "How Windows runs the GPU: for displays, or only to compute.",
    .group = modes, .type = choice, .choices = choices::driverModels, .since = 3}, &NvmlDevice::driverModel)
FIELD(tccDriver, {.attribute = CU_DEVICE_ATTRIBUTE_TCC_DRIVER, .label = "TCC driver model",
    .help = "Windows runs the GPU without graphics; never so on Linux.", .group = modes, .type = flag})

FIELD(concurrentKernels, {.attribute = CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS, .label = "Concurrent kernels",
    .help = "Kernels of one context can run at the same time.", .group = execution, .type = flag, .stability = fixed})
FIELD(deviceOverlap, {.aliases = "GPU_OVERLAP", .attribute = CU_DEVICE_ATTRIBUTE_GPU_OVERLAP,
    .label = "Copy while computing", .help = "A copy can run beside a kernel; asyncEngineCount says more.",
    .group = execution, .type = flag})
FIELD(asyncEngineCount, {.aliases = "asyncCount", .attribute = CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT,
    .label = "Copy engines", .help = "Engines that copy while kernels run.", .group = execution})
FIELD(streamPrioritiesSupported, {.attribute = CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED,
    .label = "Stream priorities", .help = "One stream's work can go before another's.", .group = execution,
    .type = flag, .stability = fixed})
FIELD(computePreemptionSupported, {.attribute = CU_DEVICE_ATTRIBUTE_COMPUTE_PREEMPTION_SUPPORTED,
    .label = "Compute preemption", .help = "A running kernel can be interrupted at an instruction.", .group = execution,
    .type = flag})
FIELD(cooperativeLaunch, {.attribute = CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, .label = "Cooperative launch",
    .help = "A whole grid can synchronise.", .group = execution, .type = flag})
FIELD(cooperativeMultiDeviceLaunch, {.attribute = CU_DEVICE_ATTRIBUTE_COOPERATIVE_MULTI_DEVICE_LAUNCH,
    .label = "Cooperative multi-GPU launch", .help = "Grids on several GPUs can synchronise; CUDA 13 dropped the call.",
    .group = execution, .type = flag})
FIELD(clusterLaunch, {.attribute = CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, .label = "Thread block clusters",
    .help = "Blocks can run as clusters and reach each other's shared memory.", .group = execution, .type = flag,
    .stability = fixed})
FIELD(tensorMapAccessSupported, {.attribute = CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED, .label = "Tensor maps",
    .help = "Kernels can copy tiles through the Tensor Memory Accelerator.", .group = execution, .type = flag,
    .stability = fixed})
FIELD(unifiedFunctionPointers, {.attribute = CU_DEVICE_ATTRIBUTE_UNIFIED_FUNCTION_POINTERS,
    .label = "Unified function pointers", .help = "A device function's address is valid across contexts.",
    .group = execution, .type = flag})
FIELD(canUse64BitStreamMemOps, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS,
    .label = "64-bit stream memory operations", .help = "A stream can write and wait on 64-bit values.",
    .group = execution, .type = flag})
FIELD(canUseStreamWaitValueNor, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR,
    .label = "Stream wait with NOR", .help = "A stream can wait on the NOR of a value and a mask.", .group = execution,
    .type = flag})
FIELD(atomicReductionSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_ATOMIC_REDUCTION_SUPPORTED,
    .label = "Stream atomic reductions", .help = "A batch of stream memory operations can hold atomic reductions.",
    .group = execution, .type = flag})
FIELD(canFlushRemoteWrites, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_FLUSH_REMOTE_WRITES,
    .label = "Stream flush of remote writes", .help = "A stream can flush writes that other devices made.",
    .group = execution, .type = flag})
FIELD(canUseStreamMemOpsV1, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS_V1,
    .label = "Stream memory operations, v1", .help = "The first, retired interface for stream memory operations works.",
    .group = execution, .type = flag})
FIELD(canUse64BitStreamMemOpsV1, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_USE_64_BIT_STREAM_MEM_OPS_V1,
    .label = "64-bit stream operations, v1", .help = "The retired stream interface takes 64-bit values.",
    .group = execution, .type = flag})
FIELD(canUseStreamWaitValueNorV1, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_WAIT_VALUE_NOR_V1,
    .label = "Stream wait with NOR, v1", .help = "The retired stream interface can wait with NOR.", .group = execution,
    .type = flag})

FIELD(unifiedAddressing, {.attribute = CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, .label = "Unified addressing",
    .help = "The host and the GPU share one address space.", .group = hostMemory, .type = flag, .stability = fixed})
FIELD(canMapHostMemory, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, .label = "Maps host memory",
    .help = "Kernels can reach pinned host memory.", .group = hostMemory, .type = flag, .stability = fixed})
FIELD(managedMemory, {.attribute = CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, .label = "Managed memory",
    .help = "cudaMallocManaged works.", .group = hostMemory, .type = flag})
FIELD(concurrentManagedAccess, {.attribute = CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
    .label = "Concurrent managed access", .help = "The CPU may touch managed memory while a kernel runs.",
    .group = hostMemory, .type = flag})
FIELD(directManagedMemAccessFromHost, {.attribute = CU_DEVICE_ATTRIBUTE_DIRECT_MANAGED_MEM_ACCESS_FROM_HOST,
    .label = "Host reads managed memory in place",
    .help = "The CPU reaches managed memory on the GPU without moving it.", .group = hostMemory, .type = flag})
FIELD(pageableMemoryAccess, {.attribute = CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, .label = "Pageable memory access",
    .help = "Kernels can use memory from plain malloc.", .group = hostMemory, .type = flag})
FIELD(pageableMemoryAccessUsesHostPageTables,
    {.attribute = CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES,
    .label = "Uses the host's page tables", .help = "The GPU reaches malloc's memory in hardware.", .group = hostMemory,
    .type = flag})
FIELD(hostRegisterSupported, {.attribute = CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED,
    .label = "Registers host memory", .help = "Existing host memory can be pinned for the GPU.", .group = hostMemory,
    .type = flag})
FIELD(hostRegisterReadOnlySupported, {.aliases = "READ_ONLY_HOST_REGISTER_SUPPORTED",
    .attribute = CU_DEVICE_ATTRIBUTE_READ_ONLY_HOST_REGISTER_SUPPORTED, .label = "Registers read-only memory",
    .help = "Host memory can be pinned as read-only for the GPU.", .group = hostMemory, .type = flag})
FIELD(canUseHostPointerForRegisteredMem, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
    .label = "Same pointer when registered", .help = "Registered memory has one address on the CPU and the GPU.",
    .group = hostMemory, .type = flag})
FIELD(hostNativeAtomicSupported, {.attribute = CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED,
    .label = "Native host atomics, all", .help = "The link to the host carries every atomic operation.",
    .group = hostMemory, .type = flag})
FIELD(onlyPartialHostNativeAtomicSupported,
    {.attribute = newer::CU_DEVICE_ATTRIBUTE_ONLY_PARTIAL_HOST_NATIVE_ATOMIC_SUPPORTED,
    .label = "Native host atomics, some only",
    .help = "The link to the host carries some atomic operations but not all.", .group = hostMemory, .type = flag})
FIELD(deviceNumaConfig, {.aliases = "NUMA_CONFIG", .attribute = newer::CU_DEVICE_ATTRIBUTE_NUMA_CONFIG,
    .label = "GPU memory in NUMA", .help = "Whether the GPU's memory is a NUMA node.", .group = hostMemory,
    .type = choice, .choices = choices::numaConfigs})
FIELD(deviceNumaId, {.aliases = "NUMA_ID", .attribute = newer::CU_DEVICE_ATTRIBUTE_NUMA_ID,
    .label = "NUMA node of GPU memory", .help = "The number of the GPU memory's own node, or -1.", .group = hostMemory,
    .mayBeNegative = true, .stability = identity})
FIELD(hostNumaId, {.aliases = "numa", .attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID,
    .label = "Nearest host NUMA node", .help = "The host node closest to the GPU, or -1 without NUMA.",
    .group = hostMemory, .mayBeNegative = true})

FIELD(virtualMemoryManagementSupported, {.aliases = "VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED",
    .attribute = CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED, .label = "Virtual memory management",
    .help = "Addresses can be reserved and mapped apart from allocation.", .group = allocation, .type = flag})
FIELD(hostVirtualMemoryManagementSupported,
    {.attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
    .label = "The same for host memory", .help = "Virtual memory management can place memory on the host.",
    .group = allocation, .type = flag})
FIELD(hostNumaVirtualMemoryManagementSupported,
    {.attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED,
    .label = "The same for a host NUMA node",
    .help = "Virtual memory management can place memory on a chosen host node.", .group = allocation, .type = flag})
FIELD(memoryPoolsSupported, {.attribute = CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, .label = "Memory pools",
    .help = "cudaMallocAsync and its pools work.", .group = allocation, .type = flag})
FIELD(hostMemoryPoolsSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_MEMORY_POOLS_SUPPORTED,
    .label = "Pools of host memory", .help = "A pool can draw on host memory.", .group = allocation, .type = flag})
FIELD(hostNumaMemoryPoolsSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_NUMA_MEMORY_POOLS_SUPPORTED,
    .label = "Pools on a host NUMA node", .help = "A pool can draw on a chosen host node.", .group = allocation,
    .type = flag})
FIELD(memoryPoolSupportedHandleTypes, {.aliases = "MEMPOOL_SUPPORTED_HANDLE_TYPES",
    .attribute = CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, .label = "Pool export handles",
    .help = "The ways in which a pool can be shared with another process.", .group = allocation, .type = mask,
    .choices = choices::handleTypes})
FIELD(handleTypePosixFileDescriptorSupported,
    {.attribute = CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
    .label = "Export as a file descriptor", .help = "An allocation can be shared as a POSIX file descriptor.",
    .group = allocation, .type = flag})
FIELD(handleTypeFabricSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_FABRIC_SUPPORTED,
    .label = "Export as a fabric handle", .help = "An allocation can be shared across an NVLink fabric.",
    .group = allocation, .type = flag})
FIELD(handleTypeWin32HandleSupported, {.attribute = CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED,
    .label = "Export as a Win32 handle", .help = "An allocation can be shared as a Windows NT handle.",
    .group = allocation, .type = flag})
FIELD(handleTypeWin32KmtHandleSupported, {.attribute = CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED,
    .label = "Export as a Win32 KMT handle", .help = "An allocation can be shared as a Windows KMT handle.",
    .group = allocation, .type = flag})
FIELD(ipcEventSupported, {.aliases = "IpcEventSupport", .attribute = CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED,
    .label = "Events across processes", .help = "An event can be shared with another process.", .group = allocation,
    .type = flag})
FIELD(hostNumaMultinodeIpcSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_NUMA_MULTINODE_IPC_SUPPORTED,
    .label = "Host memory across nodes", .help = "Host NUMA memory can be shared between the nodes of one system.",
    .group = allocation, .type = flag})
FIELD(multicastSupported, {.attribute = CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED, .label = "Switch multicast",
    .help = "An NVSwitch can broadcast and reduce for this GPU.", .group = allocation, .type = flag})
FIELD(dmaBufSupported, {.attribute = CU_DEVICE_ATTRIBUTE_DMA_BUF_SUPPORTED, .label = "dma-buf for GPU memory",
    .help = "GPU memory can be handed to other Linux drivers.", .group = allocation, .type = flag})
FIELD(hostAllocDmaBufSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_HOST_ALLOC_DMA_BUF_SUPPORTED,
    .label = "dma-buf for pinned memory", .help = "Pinned host memory can be handed to other Linux drivers.",
    .group = allocation, .type = flag})
FIELD(gpuDirectRDMASupported, {.attribute = CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_SUPPORTED, .label = "GPUDirect RDMA",
    .help = "Other PCIe devices can read and write GPU memory.", .group = allocation, .type = flag})
FIELD(gpuDirectRDMAWithCudaVmmSupported, {.attribute = CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED,
    .label = "RDMA with virtual memory", .help = "Memory from cuMemCreate can be marked for RDMA.", .group = allocation,
    .type = flag})
FIELD(gpuDirectRDMAFlushWritesOptions, {.attribute = CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS,
    .label = "RDMA flush methods", .help = "The ways to make RDMA writes visible to kernels.", .group = allocation,
    .type = mask, .choices = choices::flushMethods})
FIELD(gpuDirectRDMAWritesOrdering, {.attribute = CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING,
    .label = "RDMA writes ordered for", .help = "Who sees RDMA writes in order without a flush.", .group = allocation,
    .type = choice, .choices = choices::writeOrderings})
FIELD(timelineSemaphoreInteropSupported, {.aliases = "MaxTimelineSemaphoreInteropSupported",
    .attribute = CU_DEVICE_ATTRIBUTE_TIMELINE_SEMAPHORE_INTEROP_SUPPORTED, .label = "Timeline semaphores",
    .help = "A graphics API's timeline semaphores can be imported.", .group = allocation, .type = flag})
FIELD(vulkanCigSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_VULKAN_CIG_SUPPORTED,
    .label = "CUDA in a Vulkan context", .help = "CUDA can share a Vulkan queue's context.", .group = allocation,
    .type = flag})
FIELD(d3d12CigSupported, {.attribute = newer::CU_DEVICE_ATTRIBUTE_D3D12_CIG_SUPPORTED,
    .label = "CUDA in a Direct3D 12 context", .help = "CUDA can share a Direct3D 12 queue's context.",
    .group = allocation, .type = flag})

FIELD(textureAlignment, {.aliases = "textureAlign", .attribute = CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT,
    .label = "Base alignment", .help = "What a texture's address must be a multiple of.", .group = textures,
    .unit = bytes, .stability = fixed})
FIELD(texturePitchAlignment, {.attribute = CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT, .label = "Pitch alignment",
    .help = "What a pitched texture's row stride must be a multiple of.", .group = textures, .unit = bytes,
    .stability = fixed})
FIELD(maxTexture1D, {.aliases = "MAXIMUM_TEXTURE1D_WIDTH MaxTexture1DWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_WIDTH, .label = "1D",
    .help = "The widest 1D texture, in texels.", .group = textures, .stability = fixed})
FIELD(maxTexture1DMipmap, {.aliases = "MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH MaxTexture1DMipmappedWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH, .label = "1D, mipmapped",
    .help = "The widest mipmapped 1D texture.", .group = textures, .stability = fixed})
FIELD(maxTexture1DLinear, {.aliases = "MAXIMUM_TEXTURE1D_LINEAR_WIDTH MaxTexture1DLinearWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH, .label = "1D, linear",
    .help = "The widest 1D texture over linear memory, for the default format.", .group = textures, .stability = fixed})
FIELD(maxTexture1DLayered, {.label = "1D, layered", .help = "The largest layered 1D texture: width and layers.",
    .group = textures, .type = integers, .stability = fixed},
    derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS>)
FIELD(maxTexture1DLayeredWidth, {.aliases = "MAXIMUM_TEXTURE1D_LAYERED_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_WIDTH, .label = "1D, layered: width",
    .help = "The largest layered 1D texture: its width.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture1DLayeredLayers, {.aliases = "MAXIMUM_TEXTURE1D_LAYERED_LAYERS",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LAYERED_LAYERS, .label = "1D, layered: layers",
    .help = "The largest layered 1D texture: its layers.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2D, {.label = "2D", .help = "The largest 2D texture: width and height.", .group = textures,
    .type = integers, .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT>)
FIELD(maxTexture2DWidth, {.aliases = "MAXIMUM_TEXTURE2D_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, .label = "2D: width",
    .help = "The largest 2D texture: its width.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2DHeight, {.aliases = "MAXIMUM_TEXTURE2D_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, .label = "2D: height",
    .help = "The largest 2D texture: its height.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2DMipmap, {.label = "2D, mipmapped", .help = "The largest mipmapped 2D texture: width and height.",
    .group = textures, .type = integers, .stability = fixed},
    derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT>)
FIELD(maxTexture2DMipmapWidth, {.aliases = "MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH MaxTexture2DMipmappedWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH, .label = "2D, mipmapped: width",
    .help = "The largest mipmapped 2D texture: its width.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2DMipmapHeight, {.aliases = "MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT MaxTexture2DMipmappedHeight",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_MIPMAPPED_HEIGHT, .label = "2D, mipmapped: height",
    .help = "The largest mipmapped 2D texture: its height.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2DLinear, {.label = "2D, linear",
    .help = "The largest 2D texture over pitched memory: width, height and pitch.", .group = textures, .type = integers,
    .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH>)
FIELD(maxTexture2DLinearWidth, {.aliases = "MAXIMUM_TEXTURE2D_LINEAR_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH, .label = "2D, linear: width",
    .help = "The largest 2D texture over pitched memory: its width.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTexture2DLinearHeight, {.aliases = "MAXIMUM_TEXTURE2D_LINEAR_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT, .label = "2D, linear: height",
    .help = "The largest 2D texture over pitched memory: its height.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTexture2DLinearPitch, {.aliases = "MAXIMUM_TEXTURE2D_LINEAR_PITCH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH, .label = "2D, linear: pitch",
    .help = "The largest 2D texture over pitched memory: its pitch.", .group = textures, .unit = bytes,
    .stability = fixed}, {.shown = part})
FIELD(canTex2DGather, {.attribute = CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER, .label = "2D gather",
    .help = "A retired flag for gathering from 2D textures.", .group = textures, .type = flag, .stability = fixed})
FIELD(maxTexture2DGather, {.label = "2D, gathered",
    .help = "The largest 2D texture that can be gathered from: width and height.", .group = textures, .type = integers,
    .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT>)
FIELD(maxTexture2DGatherWidth, {.aliases = "MAXIMUM_TEXTURE2D_GATHER_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH, .label = "2D, gathered: width",
    .help = "The largest 2D texture that can be gathered from: its width.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTexture2DGatherHeight, {.aliases = "MAXIMUM_TEXTURE2D_GATHER_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT, .label = "2D, gathered: height",
    .help = "The largest 2D texture that can be gathered from: its height.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTexture2DLayered, {.label = "2D, layered", .help = "The largest layered 2D texture: width, height and layers.",
    .group = textures, .type = integers, .stability = fixed},
    derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS>)
FIELD(maxTexture2DLayeredWidth, {.aliases = "MAXIMUM_TEXTURE2D_LAYERED_WIDTH MAXIMUM_TEXTURE2D_ARRAY_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_WIDTH, .label = "2D, layered: width",
    .help = "The largest layered 2D texture: its width.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2DLayeredHeight, {.aliases = "MAXIMUM_TEXTURE2D_LAYERED_HEIGHT MAXIMUM_TEXTURE2D_ARRAY_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_HEIGHT, .label = "2D, layered: height",
    .help = "The largest layered 2D texture: its height.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture2DLayeredLayers, {.aliases = "MAXIMUM_TEXTURE2D_LAYERED_LAYERS MAXIMUM_TEXTURE2D_ARRAY_NUMSLICES",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LAYERED_LAYERS, .label = "2D, layered: layers",
    .help = "The largest layered 2D texture: its layers.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture3D, {.label = "3D", .help = "The largest 3D texture: width, height and depth.", .group = textures,
    .type = integers, .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH>)
FIELD(maxTexture3DWidth, {.aliases = "MAXIMUM_TEXTURE3D_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH, .label = "3D: width",
    .help = "The largest 3D texture: its width.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture3DHeight, {.aliases = "MAXIMUM_TEXTURE3D_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT, .label = "3D: height",
    .help = "The largest 3D texture: its height.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture3DDepth, {.aliases = "MAXIMUM_TEXTURE3D_DEPTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH, .label = "3D: depth",
    .help = "The largest 3D texture: its depth.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTexture3DAlt, {.label = "3D, other shape",
    .help = "The largest 3D texture of the other shape: width, height and depth.", .group = textures, .type = integers,
    .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE>)
FIELD(maxTexture3DWidthAlt, {.aliases = "MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH_ALTERNATE, .label = "3D, other shape: width",
    .help = "The largest 3D texture of the other shape: its width.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTexture3DHeightAlt, {.aliases = "MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT_ALTERNATE, .label = "3D, other shape: height",
    .help = "The largest 3D texture of the other shape: its height.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTexture3DDepthAlt, {.aliases = "MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE, .label = "3D, other shape: depth",
    .help = "The largest 3D texture of the other shape: its depth.", .group = textures, .stability = fixed},
    {.shown = part})
FIELD(maxTextureCubemap, {.aliases = "MAXIMUM_TEXTURECUBEMAP_WIDTH MaxTextureCubemapWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_WIDTH, .label = "Cubemap",
    .help = "The longest edge of a cubemap texture.", .group = textures, .stability = fixed})
FIELD(maxTextureCubemapLayered, {.label = "Cubemap, layered",
    .help = "The largest layered cubemap texture: width and layers.", .group = textures, .type = integers,
    .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS>)
FIELD(maxTextureCubemapLayeredWidth, {.aliases = "MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_WIDTH, .label = "Cubemap, layered: width",
    .help = "The largest layered cubemap texture: its width.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(maxTextureCubemapLayeredLayers, {.aliases = "MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS, .label = "Cubemap, layered: layers",
    .help = "The largest layered cubemap texture: its layers.", .group = textures, .stability = fixed}, {.shown = part})
FIELD(sparseCudaArraySupported, {.attribute = CU_DEVICE_ATTRIBUTE_SPARSE_CUDA_ARRAY_SUPPORTED, .label = "Sparse arrays",
    .help = "A CUDA array can be backed in part.", .group = textures, .type = flag})
FIELD(deferredMappingCudaArraySupported, {.attribute = CU_DEVICE_ATTRIBUTE_DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED,
    .label = "Deferred array mapping", .help = "A CUDA array can get its memory after it is created.",
    .group = textures, .type = flag})

FIELD(surfaceAlignment, {.attribute = CU_DEVICE_ATTRIBUTE_SURFACE_ALIGNMENT, .label = "Base alignment",
    .help = "What a surface's address must be a multiple of.", .group = surfaces, .unit = bytes, .stability = fixed})
FIELD(maxSurface1D, {.aliases = "MAXIMUM_SURFACE1D_WIDTH MaxSurface1DWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_WIDTH, .label = "1D",
    .help = "The widest 1D surface, in elements.", .group = surfaces, .stability = fixed})
FIELD(maxSurface1DLayered, {.label = "1D, layered", .help = "The largest layered 1D surface: width and layers.",
    .group = surfaces, .type = integers, .stability = fixed},
    derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS>)
FIELD(maxSurface1DLayeredWidth, {.aliases = "MAXIMUM_SURFACE1D_LAYERED_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_WIDTH, .label = "1D, layered: width",
    .help = "The largest layered 1D surface: its width.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface1DLayeredLayers, {.aliases = "MAXIMUM_SURFACE1D_LAYERED_LAYERS",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE1D_LAYERED_LAYERS, .label = "1D, layered: layers",
    .help = "The largest layered 1D surface: its layers.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface2D, {.label = "2D", .help = "The largest 2D surface: width and height.", .group = surfaces,
    .type = integers, .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT>)
FIELD(maxSurface2DWidth, {.aliases = "MAXIMUM_SURFACE2D_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH, .label = "2D: width",
    .help = "The largest 2D surface: its width.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface2DHeight, {.aliases = "MAXIMUM_SURFACE2D_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT, .label = "2D: height",
    .help = "The largest 2D surface: its height.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface2DLayered, {.label = "2D, layered", .help = "The largest layered 2D surface: width, height and layers.",
    .group = surfaces, .type = integers, .stability = fixed},
    derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS>)
FIELD(maxSurface2DLayeredWidth, {.aliases = "MAXIMUM_SURFACE2D_LAYERED_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH, .label = "2D, layered: width",
    .help = "The largest layered 2D surface: its width.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface2DLayeredHeight, {.aliases = "MAXIMUM_SURFACE2D_LAYERED_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT, .label = "2D, layered: height",
    .help = "The largest layered 2D surface: its height.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface2DLayeredLayers, {.aliases = "MAXIMUM_SURFACE2D_LAYERED_LAYERS",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS, .label = "2D, layered: layers",
    .help = "The largest layered 2D surface: its layers.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface3D, {.label = "3D", .help = "The largest 3D surface: width, height and depth.", .group = surfaces,
    .type = integers, .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT, CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH>)
FIELD(maxSurface3DWidth, {.aliases = "MAXIMUM_SURFACE3D_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH, .label = "3D: width",
    .help = "The largest 3D surface: its width.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface3DHeight, {.aliases = "MAXIMUM_SURFACE3D_HEIGHT",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT, .label = "3D: height",
    .help = "The largest 3D surface: its height.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurface3DDepth, {.aliases = "MAXIMUM_SURFACE3D_DEPTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH, .label = "3D: depth",
    .help = "The largest 3D surface: its depth.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurfaceCubemap, {.aliases = "MAXIMUM_SURFACECUBEMAP_WIDTH MaxSurfaceCubemapWidth",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_WIDTH, .label = "Cubemap",
    .help = "The longest edge of a cubemap surface.", .group = surfaces, .stability = fixed})
FIELD(maxSurfaceCubemapLayered, {.label = "Cubemap, layered",
    .help = "The largest layered cubemap surface: width and layers.", .group = surfaces, .type = integers,
    .stability = fixed}, derived::vectorOf<CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH,
    CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS>)
FIELD(maxSurfaceCubemapLayeredWidth, {.aliases = "MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_WIDTH, .label = "Cubemap, layered: width",
    .help = "The largest layered cubemap surface: its width.", .group = surfaces, .stability = fixed}, {.shown = part})
FIELD(maxSurfaceCubemapLayeredLayers, {.aliases = "MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS",
    .attribute = CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS, .label = "Cubemap, layered: layers",
    .help = "The largest layered cubemap surface: its layers.", .group = surfaces, .stability = fixed}, {.shown = part})

FIELD(stackSize, {.aliases = "CU_LIMIT_STACK_SIZE cudaLimitStackSize", .label = "Stack per thread",
    .help = "The call stack of each GPU thread.", .group = ofContext, .unit = bytes}, {.shown = summary},
    limit<CU_LIMIT_STACK_SIZE>)
FIELD(printfFifoSize, {.aliases = "CU_LIMIT_PRINTF_FIFO_SIZE cudaLimitPrintfFifoSize", .label = "printf buffer",
    .help = "The buffer for printf in kernels.", .group = ofContext, .unit = bytes}, {.shown = summary},
    limit<CU_LIMIT_PRINTF_FIFO_SIZE>)
FIELD(mallocHeapSize, {.aliases = "CU_LIMIT_MALLOC_HEAP_SIZE cudaLimitMallocHeapSize", .label = "malloc heap",
    .help = "The heap for malloc in kernels.", .group = ofContext, .unit = bytes}, {.shown = summary},
    limit<CU_LIMIT_MALLOC_HEAP_SIZE>)
FIELD(devRuntimeSyncDepth, {.aliases = "CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH cudaLimitDevRuntimeSyncDepth",
    .label = "Nested sync depth", .help = "How deep kernels may nest and still wait for their children.",
    .group = ofContext}, {.shown = summary}, limit<CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH>)
FIELD(devRuntimePendingLaunchCount,
    {.aliases = "CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT cudaLimitDevRuntimePendingLaunchCount",
    .label = "Pending nested launches", .help = "Most launches from kernels that may be outstanding.",
    .group = ofContext}, {.shown = summary}, limit<CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT>)
FIELD(maxL2FetchGranularity, {.aliases = "CU_LIMIT_MAX_L2_FETCH_GRANULARITY cudaLimitMaxL2FetchGranularity",
    .label = "L2 fetch granularity", .help = "A hint for how much L2 fetches at a time.", .group = ofContext,
    .unit = bytes}, {.shown = summary}, limit<CU_LIMIT_MAX_L2_FETCH_GRANULARITY>)
FIELD(persistingL2CacheSize, {.aliases = "CU_LIMIT_PERSISTING_L2_CACHE_SIZE cudaLimitPersistingL2CacheSize",
    .label = "Persisting L2", .help = "How much of L2 is set aside for data that should stay.", .group = ofContext,
    .unit = bytes}, {.shown = summary}, limit<CU_LIMIT_PERSISTING_L2_CACHE_SIZE>)
FIELD(shmemSize, {.aliases = "CU_LIMIT_SHMEM_SIZE", .label = "Shared memory in graphics",
    .help = "Shared memory for kernels that run in a graphics context.", .group = ofContext, .unit = bytes},
    {.shown = summary}, limit<newer::CU_LIMIT_SHMEM_SIZE>)
FIELD(cigEnabled, {.aliases = "CU_LIMIT_CIG_ENABLED", .label = "In a graphics context",
    .help = "The context is shared with a graphics API.", .group = ofContext, .type = flag}, {.shown = summary},
    limit<newer::CU_LIMIT_CIG_ENABLED>)
FIELD(cigShmemFallbackEnabled, {.aliases = "CU_LIMIT_CIG_SHMEM_FALLBACK_ENABLED", .label = "Graphics shared fallback",
    .help = "A kernel that needs more shared memory than shmemSize still runs, slowly.", .group = ofContext,
    .type = flag}, {.shown = summary}, limit<newer::CU_LIMIT_CIG_SHMEM_FALLBACK_ENABLED>)
FIELD(leastStreamPriority, {.label = "Least stream priority", .help = "The number of the lowest priority.",
    .group = ofContext, .mayBeNegative = true}, {.shown = summary}, askContext<&CudaContext::leastStreamPriority>)
FIELD(greatestStreamPriority, {.label = "Greatest stream priority",
    .help = "The number of the highest priority; lower numbers go first.", .group = ofContext, .mayBeNegative = true},
    {.shown = summary}, askContext<&CudaContext::greatestStreamPriority>)
FIELD(sharedMemBankSize, {.label = "Shared memory bank", .help = "The width of a shared memory bank.",
    .group = ofContext, .unit = bytes}, {.shown = summary}, askContext<&CudaContext::sharedMemoryBankSize>)
FIELD(cachePreference, {.aliases = "cacheConfig", .label = "Cache preference",
    .help = "How on-chip memory is split between L1 and shared memory.", .group = ofContext, .type = choice,
    .choices = choices::cachePreferences}, {.shown = summary}, askContext<&CudaContext::cachePreference>)
FIELD(primaryContextFlags, {.label = "Context flags", .help = "The flags of the primary context.", .group = ofContext,
    .type = mask, .choices = choices::contextFlags}, {.shown = summary}, askContext<&CudaContext::flags>)
FIELD(schedulingPolicy, {.label = "Scheduling policy", .help = "How a host thread waits for the GPU.",
    .group = ofContext, .type = choice, .choices = choices::schedulingPolicies}, {.shown = summary},
    askContext<&CudaContext::schedulingPolicy>)
FIELD(launches, {.label = "Test launch", .help = "A test kernel ran and computed the right result.", .group = ofContext,
    .type = flag}, {.shown = part},
    +[](const CudaContext& context) -> Value { context.launchTestKernel(); return true; })

FIELD(delivers, {.label = "Delivers", .help = "Every result was right, and every rate is near its peak and those of equal GPUs.",
    .group = measured, .type = flag, .stability = reading, .since = 2}, FromBench{BenchTest::verdict})
FIELD(deliveryIssues, {.label = "Shortfalls", .help = "Each rate that is too low, with its cause if one was seen.",
    .group = measured, .type = texts, .syntax = Syntax::code, .stability = reading, .since = 2},
    FromBench{BenchTest::verdict})
FIELD(judgedRates, {.label = "Judged rates", .help = "The rates that were held against a peak or equal GPUs.",
    .group = measured, .type = mask, .choices = choices::rates, .stability = reading, .since = 3},
    FromBench{BenchTest::verdict})
FIELD(slowRates, {.label = "Slow rates", .help = "Those of them that are too low.", .group = measured, .type = mask,
    .choices = choices::rates, .stability = reading, .since = 3}, FromBench{BenchTest::verdict})
FIELD(measuredMemoryBandwidth, {.label = "Memory", .help = "The rate at which kernels wrote and read memory.",
    .group = measured, .unit = bytesPerSecond, .stability = reading, .since = 2}, FromBench{BenchTest::memory})
FIELD(measuredHostToDevice, {.label = "Host to GPU", .help = "The rate of copies from pinned memory of the host.",
    .group = measured, .unit = bytesPerSecond, .stability = reading, .since = 2}, FromBench{BenchTest::hostCopies})
FIELD(measuredDeviceToHost, {.label = "GPU to host", .help = "The rate of copies to pinned memory of the host.",
    .group = measured, .unit = bytesPerSecond, .stability = reading, .since = 2}, FromBench{BenchTest::hostCopies})
FIELD(measuredFp32Flops, {.label = "FP32",
    .help = "The rate of fused multiply-adds in single precision, each counted twice.", .group = measured,
    .unit = flops, .stability = reading, .since = 2}, FromBench{BenchTest::fp32})
FIELD(measuredFp64Flops, {.label = "FP64",
    .help = "The rate of fused multiply-adds in double precision, each counted twice.", .group = measured,
    .unit = flops, .stability = reading, .since = 2}, FromBench{BenchTest::fp64})
FIELD(measuredTensorFlops, {.label = "Tensor FP16", .help = "The rate of dense FP16 matrix products with FP32 sums.",
    .group = measured, .unit = flops, .stability = reading, .since = 2}, FromBench{BenchTest::tensor})
FIELD(measuredPeerBandwidth, {.label = "Peers",
    .help = "The rate of the slowest copy to or from another GPU, unless that GPU was at fault.", .group = measured,
    .unit = bytesPerSecond, .stability = reading, .since = 3}, FromBench{BenchTest::verdict})
FIELD(tensorInstruction, {.label = "Tensor instruction",
    .help = "The instruction that the tensor test used. On 10.x, mma.sync gives only a lower bound.", .group = measured,
    .type = text, .stability = reading, .since = 2}, FromBench{BenchTest::tensor})
FIELD(loadedPcieGeneration, {.label = "PCIe generation under load", .help = "The link's generation during the copies.",
    .group = measured, .stability = reading, .since = 2}, FromBench{BenchTest::hostCopies})
FIELD(loadedPcieWidth, {.label = "PCIe lanes under load", .help = "The link's width during the copies.",
    .group = measured, .stability = reading, .since = 2}, FromBench{BenchTest::hostCopies})
FIELD(loadedPcieBandwidth, {.label = "PCIe peak under load",
    .help = "The bound in each direction for the slowest link to the host, during the copies.", .group = measured,
    .unit = bytesPerSecond, .stability = reading, .since = 2}, FromBench{BenchTest::hostCopies})
FIELD(pcieBottleneck, {.label = "PCIe bottleneck",
    .help = "A link above the GPU's own that is slower, and so sets that bound.", .group = measured, .type = text,
    .stability = reading, .since = 3}, FromBench{BenchTest::hostCopies})
FIELD(loadedSmClock, {.label = "Core clock under load", .help = "The multiprocessors' clock during the FP32 test.",
    .group = measured, .unit = kilohertz, .stability = reading, .since = 2}, FromBench{BenchTest::fp32})
FIELD(loadedClockEvents, {.label = "Clocks held by, under load", .help = "What held the clocks down during any test.",
    .group = measured, .type = mask, .choices = choices::clockEvents, .stability = reading, .since = 2},
    FromBench{BenchTest::verdict})
FIELD(verifiedMemory, {.label = "Verified memory", .help = "How much memory bench --all-memory wrote and read back.",
    .group = measured, .unit = bytes, .stability = reading, .since = 2}, FromBench{BenchTest::allMemory})
FIELD(heldFlops, {.label = "Held load: rates", .help = "The rate in each equal part of bench --duration, in FLOP/s.",
    .group = measured, .type = integers, .stability = reading, .since = 2}, FromBench{BenchTest::heldLoad})
FIELD(finalFlops, {.label = "Held rate", .help = "The median of those rates in the last quarter.", .group = measured,
    .unit = flops, .stability = reading, .since = 3}, FromBench{BenchTest::heldLoad})
FIELD(heldSmClocks, {.label = "Held load: clocks", .help = "The core clock at the end of each part.",
    .group = measured, .type = integers, .unit = kilohertz, .stability = reading, .since = 2}, FromBench{BenchTest::heldLoad})
FIELD(heldTemperatures, {.label = "Held load: temperatures", .help = "The temperature at the end of each part.",
    .group = measured, .type = integers, .unit = celsius, .stability = reading, .since = 2}, FromBench{BenchTest::heldLoad})
FIELD(heldPowerDraws, {.label = "Held load: power", .help = "The power at the end of each part.",
    .group = measured, .type = integers, .unit = milliwatts, .stability = reading, .since = 2}, FromBench{BenchTest::heldLoad})
