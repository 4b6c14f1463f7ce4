# Generated from the source. To renew it: cmake --build build --target generate

set -g _cuquery_commands list show attr cc check peers doctor bench kernel compat snapshot diff devicequery
set -g _cuquery_words0 hostname deviceCount count driverVersion driver cudaDriverVersion cuda libcudaPath os toolkitVersion toolkit \
  rdmaPortsUp rdmaRate takenAt age index ordinal name computeCapability cc major minor architecture arch uuid \
  pciAddress nvmlIndex cpuAffinity nearestNics serialNumber serial vbiosVersion vbios migInstance pciDomainID \
  pciBusID pciDeviceID gpuPciDeviceID gpuPciSubsystemID isMultiGpuBoard multiGpuBoardGroupID luid luidDeviceNodeMask \
  multiProcessorCount sms cudaCoresPerMultiProcessor cudaCores tensorCores clockRate peakFp32Flops peakFp64Flops \
  singleToDoublePrecisionPerfRatio precisions fp16 bf16 tf32 fp8 fp6 fp4 totalGlobalMem memory freeMem usedMem \
  memoryBandwidth memBandwidthGBs memoryClockRate memoryBusWidth l2CacheSize ECCEnabled ecc integrated totalConstMem \
  persistingL2CacheMaxSize accessPolicyMaxWindowSize globalL1CacheSupported localL1CacheSupported memPitch \
  memSyncDomainCount genericCompressionSupported memDecompressAlgorithmMask memDecompressMaximumLength \
  sharedMemPerBlock sharedMemPerBlockOptin sharedMemPerMultiprocessor reservedSharedMemPerBlock warpSize \
  maxThreadsPerBlock maxThreadsPerMultiProcessor maxBlocksPerMultiProcessor regsPerBlock regsPerMultiprocessor \
  maxThreadsDim maxBlockDimX maxBlockDimY maxBlockDimZ maxGridSize maxGridDimX maxGridDimY maxGridDimZ \
  gpuUtilization utilization util memoryUtilization temperature memoryTemperature fanSpeed powerDraw power \
  instantPowerDraw powerLimit defaultPowerLimit currentSmClock currentMemoryClock clockEvents performanceState \
  pstate pcieGeneration maxPcieGeneration pcieWidth maxPcieWidth slotPcieGeneration slotPcieWidth external \
  pcieReplays nvlinkCount nvlinks nvlinksDown processCount processes processIds desktopProcessIds processNames \
  processUsers users processMemory health healthy healthIssues healthUnchecked recoveryAction correctedEccErrors \
  uncorrectedEccErrors lifetimeCorrectedEccErrors lifetimeUncorrectedEccErrors remappedRowsCorrectable \
  remappedRowsUncorrectable remapPending remapFailed retiredPages retirementPending repairPending unrepairableMemory \
  sramThresholdExceeded fabricState correctedPcieErrors uncorrectedPcieErrors xids xidEvents xidIncidents \
  inforomValid computeMode migMode pendingMigMode pendingEccEnabled virtualizationMode confidentialMode \
  persistenceMode kernelExecTimeoutEnabled watchdog mpsEnabled driverModel tccDriver concurrentKernels deviceOverlap \
  asyncEngineCount streamPrioritiesSupported computePreemptionSupported cooperativeLaunch \
  cooperativeMultiDeviceLaunch clusterLaunch tensorMapAccessSupported unifiedFunctionPointers \
  canUse64BitStreamMemOps canUseStreamWaitValueNor atomicReductionSupported canFlushRemoteWrites \
  canUseStreamMemOpsV1 canUse64BitStreamMemOpsV1 canUseStreamWaitValueNorV1 unifiedAddressing canMapHostMemory \
  managedMemory concurrentManagedAccess directManagedMemAccessFromHost pageableMemoryAccess \
  pageableMemoryAccessUsesHostPageTables hostRegisterSupported hostRegisterReadOnlySupported \
  canUseHostPointerForRegisteredMem hostNativeAtomicSupported onlyPartialHostNativeAtomicSupported deviceNumaConfig \
  deviceNumaId hostNumaId numa virtualMemoryManagementSupported hostVirtualMemoryManagementSupported \
  hostNumaVirtualMemoryManagementSupported memoryPoolsSupported hostMemoryPoolsSupported \
  hostNumaMemoryPoolsSupported memoryPoolSupportedHandleTypes handleTypePosixFileDescriptorSupported \
  handleTypeFabricSupported handleTypeWin32HandleSupported handleTypeWin32KmtHandleSupported ipcEventSupported \
  hostNumaMultinodeIpcSupported multicastSupported dmaBufSupported hostAllocDmaBufSupported gpuDirectRDMASupported \
  gpuDirectRDMAWithCudaVmmSupported gpuDirectRDMAFlushWritesOptions gpuDirectRDMAWritesOrdering \
  timelineSemaphoreInteropSupported vulkanCigSupported d3d12CigSupported textureAlignment texturePitchAlignment \
  maxTexture1D maxTexture1DMipmap maxTexture1DLinear maxTexture1DLayered maxTexture1DLayeredWidth \
  maxTexture1DLayeredLayers maxTexture2D maxTexture2DWidth maxTexture2DHeight maxTexture2DMipmap \
  maxTexture2DMipmapWidth maxTexture2DMipmapHeight maxTexture2DLinear maxTexture2DLinearWidth \
  maxTexture2DLinearHeight maxTexture2DLinearPitch canTex2DGather maxTexture2DGather maxTexture2DGatherWidth \
  maxTexture2DGatherHeight maxTexture2DLayered maxTexture2DLayeredWidth maxTexture2DLayeredHeight \
  maxTexture2DLayeredLayers maxTexture3D maxTexture3DWidth maxTexture3DHeight maxTexture3DDepth maxTexture3DAlt \
  maxTexture3DWidthAlt maxTexture3DHeightAlt maxTexture3DDepthAlt maxTextureCubemap maxTextureCubemapLayered \
  maxTextureCubemapLayeredWidth maxTextureCubemapLayeredLayers sparseCudaArraySupported \
  deferredMappingCudaArraySupported surfaceAlignment maxSurface1D maxSurface1DLayered maxSurface1DLayeredWidth \
  maxSurface1DLayeredLayers maxSurface2D maxSurface2DWidth maxSurface2DHeight maxSurface2DLayered \
  maxSurface2DLayeredWidth maxSurface2DLayeredHeight maxSurface2DLayeredLayers maxSurface3D maxSurface3DWidth \
  maxSurface3DHeight maxSurface3DDepth maxSurfaceCubemap maxSurfaceCubemapLayered maxSurfaceCubemapLayeredWidth \
  maxSurfaceCubemapLayeredLayers stackSize printfFifoSize mallocHeapSize devRuntimeSyncDepth \
  devRuntimePendingLaunchCount maxL2FetchGranularity persistingL2CacheSize shmemSize cigEnabled \
  cigShmemFallbackEnabled leastStreamPriority greatestStreamPriority sharedMemBankSize cachePreference \
  primaryContextFlags schedulingPolicy launches delivers deliveryIssues judgedRates slowRates \
  measuredMemoryBandwidth measuredHostToDevice measuredDeviceToHost measuredFp32Flops measuredFp64Flops \
  measuredTensorFlops measuredPeerBandwidth tensorInstruction loadedPcieGeneration loadedPcieWidth \
  loadedPcieBandwidth pcieBottleneck loadedSmClock loadedClockEvents verifiedMemory heldFlops finalFlops \
  heldSmClocks heldTemperatures heldPowerDraws
set -g _cuquery_words1 text json csv env prometheus
set -g _cuquery_words2 auto always never
set -g _cuquery_words3 1.0 1.1 1.2 1.3 2.0 2.1 3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.1 10.3 \
  10.7 11.0 12.0 12.1 tesla fermi kepler maxwell pascal volta turing ampere ada hopper blackwell rubin
set -g _cuquery_words4 cmake torch nvcc xla sm int kokkos
set -g _cuquery_words5 computeCapability cc architecture arch major minor target cudaCoresPerMultiProcessor fp64CoresPerMultiProcessor \
  tensorCoresPerMultiProcessor maxThreadsPerMultiProcessor maxWarpsPerMultiProcessor maxBlocksPerMultiProcessor \
  regsPerMultiprocessor sharedMemPerMultiprocessor maxThreadsPerBlock regsPerBlock maxRegsPerThread \
  sharedMemPerBlock sharedMemPerBlockOptin reservedSharedMemPerBlock precisions fp16 bf16 tf32 fp8 fp6 fp4 asyncCopy \
  clusterLaunch tensorMemoryAccelerator tma targets familyRunsOn firstToolkit lastToolkit leastDriver
set -g _cuquery_words6 from to access nativeAtomics arrayAccess performanceRank link measuredBandwidth peakBandwidth fastEnough
set -g _cuquery_words7 id severity summary evidence seen suspected fix
set -g _cuquery_words8 file module name demangledName shortName target relocatable ptxVersion binaryVersion numRegs regs registers \
  sharedSizeBytes shared localSizeBytes local constSizeBytes maxThreadsPerBlock maxDynamicSharedSizeBytes \
  preferredShmemCarveout cacheModeCA barriers virtualResources requiredBlockSize clusterDimMustBeSet \
  requiredClusterWidth requiredClusterHeight requiredClusterDepth nonPortableClusterSizeAllowed \
  clusterSchedulingPolicyPreference bestBlockSize blockSize blocksPerMultiProcessor occupancy limitedBy \
  dynamicSharedBytes
set -g _cuquery_words9 verdict file hostname index computeCapability cc cudaDriverVersion reason targets modules modulesWithCode \
  missingModules fix package packageVersion

complete -c cuquery -f

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a list -d 'List the GPUs, one on each line (the default)'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l where -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Keep only the rows that meet this condition'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l sort -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Sort by this field in ascending order, or by -FIELD in descending order; more fields break ties'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l reverse -d 'Sort in descending order'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l limit -x -d 'Keep only the first N rows'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from list; or not __fish_seen_subcommand_from $_cuquery_commands' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a show -d 'Describe each GPU in full'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l all -s a -d 'Show every field, as JSON and CSV always do'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l context -d 'Create a context on each GPU, and add its limits and settings'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from show' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a attr -d 'Print bare values for scripts, one on each line'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l raw -d 'Give the driver\'s integers for flags, choices and versions'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l list -d 'List the fields'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from attr' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a cc -d 'Print compute capabilities, or explain one'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -a '(__fish_complete_list , "string split \' \' $_cuquery_words3")'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l list -d 'Use every capability that cuquery knows'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l as -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words4")' -d 'Print the build targets for cmake, torch, nvcc or xla, or one target as sm, int or kokkos'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l ptx -d 'Add PTX, so that every newer GPU can run the build'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l specific -d 'Use architecture-specific targets (sm_90a) where they exist'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l family -d 'Use family targets (sm_100f) where they exist'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l lowest -d 'Keep only the lowest capability'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l highest -d 'Keep only the highest capability'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l toolkit -x -d 'Use only targets that this CUDA toolkit has; a newer GPU then gets PTX'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l fallback -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words3")' -d 'Use this capability where there is no driver or no GPU, as in an image build'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words5")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from cc' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a check -d 'Succeed only if every GPU meets every condition'
complete -c cuquery -n '__fish_seen_subcommand_from check' -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l file -s f -r -F -d 'Read conditions from a file, one on each line; # starts a comment'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l any -d 'Pass if one GPU meets every condition'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l at-least -x -d 'Pass if N GPUs meet every condition'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l hosts -x -d 'Fail unless exactly N machines were read'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l launch -d 'Also run a test kernel on each GPU and check its result'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l quiet -s q -d 'Print nothing, and answer only with the exit status'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from check' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a peers -d 'Show which GPUs can reach each other, and how'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l bench -d 'Also copy between each pair, verify the data and judge the rate'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l force -d 'Also measure a GPU that is in use; its speed is then not judged'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words6")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from peers' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a doctor -d 'Find what is wrong with CUDA or a GPU, and the fix'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -F
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l no-launch -d 'Create no context and run no test kernel'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l package -x -d 'Judge only this package and what it loads; it must be there and use the GPU'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words7")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from doctor' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a bench -d 'Measure memory, copies and arithmetic, and judge them'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l duration -x -d 'After the tests, hold a load on all GPUs for this long, and judge how each keeps its rate'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l all-memory -d 'Also write and verify all free memory'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l force -d 'Also measure a GPU that is in use; its speed is then not judged'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from bench' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a kernel -d 'Show compiled kernels\' registers, memory and occupancy'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -F
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l cc -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words3")' -d 'Answer for this compute capability or product, such as 8.6 or h100, instead of a GPU'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l load -d 'Load the code on a GPU and ask the driver, which gives figures for PTX too'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l where -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words8")' -d 'Keep only the rows that meet this condition'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l require -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words8")' -d 'Exit 1 unless there are kernels, all meet this condition, and none was skipped'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l sort -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words8")' -d 'Sort by this field in ascending order, or by -FIELD in descending order; more fields break ties'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l reverse -d 'Sort in descending order'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l limit -x -d 'Keep only the first N rows'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l block-size -x -d 'Work out occupancy for this block size instead of the best'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l dynamic-shared -x -d 'Assume this much dynamic shared memory in each block, such as 8192 or 8KiB'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l opt-in -d 'Assume that the program opts in to more than 48 KiB of shared memory'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l all -s a -d 'Also list PTX that repeats the machine code beside it; the table and --require otherwise skip it'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l list -d 'List the fields'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words8")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from kernel' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a compat -d 'Say whether a binary or an environment runs on a GPU'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -F
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l cc -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words3")' -d 'Answer for this compute capability or product, such as 8.6 or h100, instead of a GPU'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l cuda -x -d 'Answer for a driver of this version, such as 535, or of this CUDA version'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l allow-partial -d 'Also pass a file in which only some modules have code for the GPU'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l exclude -x -d 'Leave out this package, or the files and directories that match this pattern'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l package -x -d 'Judge only this package and what it loads; it must be there and use the GPU'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words9")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from compat' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a snapshot -d 'Save this machine as JSON, for --from and diff'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l context -d 'Create a context on each GPU, and add its limits and settings'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l bench -d 'Also run bench, and save its results'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l force -d 'Also measure a GPU that is in use; its speed is then not judged'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from snapshot' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a diff -d 'Show how machines differ'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -F
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l all -s a -d 'Also compare identity and readings, such as UUID and temperature'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l fields -s o -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words0")' -d 'Print only these fields'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l no-header -d 'Leave out the header of a table or CSV'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from diff' -l version -d 'Show cuquery\'s version'

complete -c cuquery -n 'not __fish_seen_subcommand_from $_cuquery_commands' -a devicequery -d 'Print the text of NVIDIA\'s deviceQuery'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l device -s d -x -d 'Choose GPUs by ordinal, UUID, start of a UUID or PCI address, in a comma list, or choose all'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l format -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words1")' -d 'Print as text, json, csv, env or prometheus'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l json -d 'The same as --format json'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l csv -d 'The same as --format csv'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l from -r -F -d 'Read snapshots instead of the driver: a file, several *.json files, a directory, or - for standard input'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l timeout -x -d 'Wait this long for the driver (60 by default)'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l live -d 'Always ask CUDA, even where a quicker source would do'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l color -x -a '(__fish_complete_list , "string split \' \' $_cuquery_words2")' -d 'Use colour always, never, or on a terminal only (auto, the default)'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l help -s h -d 'Show this help'
complete -c cuquery -n '__fish_seen_subcommand_from devicequery' -l version -d 'Show cuquery\'s version'
