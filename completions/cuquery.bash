# shellcheck shell=bash
# Generated from the source. To renew it: cmake --build build --target generate

_cuquery_words0='hostname deviceCount count driverVersion driver cudaDriverVersion cuda libcudaPath os toolkitVersion toolkit
  rdmaPortsUp rdmaRate takenAt age index ordinal name computeCapability cc major minor architecture arch uuid
  pciAddress nvmlIndex cpuAffinity nearestNics serialNumber serial vbiosVersion vbios migInstance pciDomainID
  pciBusID pciDeviceID gpuPciDeviceID gpuPciSubsystemID isMultiGpuBoard multiGpuBoardGroupID luid luidDeviceNodeMask
  multiProcessorCount sms cudaCoresPerMultiProcessor cudaCores tensorCores clockRate peakFp32Flops peakFp64Flops
  singleToDoublePrecisionPerfRatio precisions fp16 bf16 tf32 fp8 fp6 fp4 totalGlobalMem memory freeMem usedMem
  memoryBandwidth memBandwidthGBs memoryClockRate memoryBusWidth l2CacheSize ECCEnabled ecc integrated totalConstMem
  persistingL2CacheMaxSize accessPolicyMaxWindowSize globalL1CacheSupported localL1CacheSupported memPitch
  memSyncDomainCount genericCompressionSupported memDecompressAlgorithmMask memDecompressMaximumLength
  sharedMemPerBlock sharedMemPerBlockOptin sharedMemPerMultiprocessor reservedSharedMemPerBlock warpSize
  maxThreadsPerBlock maxThreadsPerMultiProcessor maxBlocksPerMultiProcessor regsPerBlock regsPerMultiprocessor
  maxThreadsDim maxBlockDimX maxBlockDimY maxBlockDimZ maxGridSize maxGridDimX maxGridDimY maxGridDimZ
  gpuUtilization utilization util memoryUtilization temperature memoryTemperature fanSpeed powerDraw power
  instantPowerDraw powerLimit defaultPowerLimit currentSmClock currentMemoryClock clockEvents performanceState
  pstate pcieGeneration maxPcieGeneration pcieWidth maxPcieWidth slotPcieGeneration slotPcieWidth external
  pcieReplays nvlinkCount nvlinks nvlinksDown processCount processes processIds desktopProcessIds processNames
  processUsers users processMemory health healthy healthIssues healthUnchecked recoveryAction correctedEccErrors
  uncorrectedEccErrors lifetimeCorrectedEccErrors lifetimeUncorrectedEccErrors remappedRowsCorrectable
  remappedRowsUncorrectable remapPending remapFailed retiredPages retirementPending repairPending unrepairableMemory
  sramThresholdExceeded fabricState correctedPcieErrors uncorrectedPcieErrors xids xidEvents xidIncidents
  inforomValid computeMode migMode pendingMigMode pendingEccEnabled virtualizationMode confidentialMode
  persistenceMode kernelExecTimeoutEnabled watchdog mpsEnabled driverModel tccDriver concurrentKernels deviceOverlap
  asyncEngineCount streamPrioritiesSupported computePreemptionSupported cooperativeLaunch
  cooperativeMultiDeviceLaunch clusterLaunch tensorMapAccessSupported unifiedFunctionPointers
  canUse64BitStreamMemOps canUseStreamWaitValueNor atomicReductionSupported canFlushRemoteWrites
  canUseStreamMemOpsV1 canUse64BitStreamMemOpsV1 canUseStreamWaitValueNorV1 unifiedAddressing canMapHostMemory
  managedMemory concurrentManagedAccess directManagedMemAccessFromHost pageableMemoryAccess
  pageableMemoryAccessUsesHostPageTables hostRegisterSupported hostRegisterReadOnlySupported
  canUseHostPointerForRegisteredMem hostNativeAtomicSupported onlyPartialHostNativeAtomicSupported deviceNumaConfig
  deviceNumaId hostNumaId numa virtualMemoryManagementSupported hostVirtualMemoryManagementSupported
  hostNumaVirtualMemoryManagementSupported memoryPoolsSupported hostMemoryPoolsSupported
  hostNumaMemoryPoolsSupported memoryPoolSupportedHandleTypes handleTypePosixFileDescriptorSupported
  handleTypeFabricSupported handleTypeWin32HandleSupported handleTypeWin32KmtHandleSupported ipcEventSupported
  hostNumaMultinodeIpcSupported multicastSupported dmaBufSupported hostAllocDmaBufSupported gpuDirectRDMASupported
  gpuDirectRDMAWithCudaVmmSupported gpuDirectRDMAFlushWritesOptions gpuDirectRDMAWritesOrdering
  timelineSemaphoreInteropSupported vulkanCigSupported d3d12CigSupported textureAlignment texturePitchAlignment
  maxTexture1D maxTexture1DMipmap maxTexture1DLinear maxTexture1DLayered maxTexture1DLayeredWidth
  maxTexture1DLayeredLayers maxTexture2D maxTexture2DWidth maxTexture2DHeight maxTexture2DMipmap
  maxTexture2DMipmapWidth maxTexture2DMipmapHeight maxTexture2DLinear maxTexture2DLinearWidth
  maxTexture2DLinearHeight maxTexture2DLinearPitch canTex2DGather maxTexture2DGather maxTexture2DGatherWidth
  maxTexture2DGatherHeight maxTexture2DLayered maxTexture2DLayeredWidth maxTexture2DLayeredHeight
  maxTexture2DLayeredLayers maxTexture3D maxTexture3DWidth maxTexture3DHeight maxTexture3DDepth maxTexture3DAlt
  maxTexture3DWidthAlt maxTexture3DHeightAlt maxTexture3DDepthAlt maxTextureCubemap maxTextureCubemapLayered
  maxTextureCubemapLayeredWidth maxTextureCubemapLayeredLayers sparseCudaArraySupported
  deferredMappingCudaArraySupported surfaceAlignment maxSurface1D maxSurface1DLayered maxSurface1DLayeredWidth
  maxSurface1DLayeredLayers maxSurface2D maxSurface2DWidth maxSurface2DHeight maxSurface2DLayered
  maxSurface2DLayeredWidth maxSurface2DLayeredHeight maxSurface2DLayeredLayers maxSurface3D maxSurface3DWidth
  maxSurface3DHeight maxSurface3DDepth maxSurfaceCubemap maxSurfaceCubemapLayered maxSurfaceCubemapLayeredWidth
  maxSurfaceCubemapLayeredLayers stackSize printfFifoSize mallocHeapSize devRuntimeSyncDepth
  devRuntimePendingLaunchCount maxL2FetchGranularity persistingL2CacheSize shmemSize cigEnabled
  cigShmemFallbackEnabled leastStreamPriority greatestStreamPriority sharedMemBankSize cachePreference
  primaryContextFlags schedulingPolicy launches delivers deliveryIssues judgedRates slowRates
  measuredMemoryBandwidth measuredHostToDevice measuredDeviceToHost measuredFp32Flops measuredFp64Flops
  measuredTensorFlops measuredPeerBandwidth tensorInstruction loadedPcieGeneration loadedPcieWidth
  loadedPcieBandwidth pcieBottleneck loadedSmClock loadedClockEvents verifiedMemory heldFlops finalFlops
  heldSmClocks heldTemperatures heldPowerDraws'
_cuquery_words1='text json csv env prometheus'
_cuquery_words2='auto always never'
_cuquery_words3='cmake torch nvcc xla sm int kokkos'
_cuquery_words4='1.0 1.1 1.2 1.3 2.0 2.1 3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.1 10.3
  10.7 11.0 12.0 12.1 tesla fermi kepler maxwell pascal volta turing ampere ada hopper blackwell rubin'
_cuquery_words5='computeCapability cc architecture arch major minor target cudaCoresPerMultiProcessor fp64CoresPerMultiProcessor
  tensorCoresPerMultiProcessor maxThreadsPerMultiProcessor maxWarpsPerMultiProcessor maxBlocksPerMultiProcessor
  regsPerMultiprocessor sharedMemPerMultiprocessor maxThreadsPerBlock regsPerBlock maxRegsPerThread
  sharedMemPerBlock sharedMemPerBlockOptin reservedSharedMemPerBlock precisions fp16 bf16 tf32 fp8 fp6 fp4 asyncCopy
  clusterLaunch tensorMemoryAccelerator tma targets familyRunsOn firstToolkit lastToolkit leastDriver'
_cuquery_words6='from to access nativeAtomics arrayAccess performanceRank link measuredBandwidth peakBandwidth fastEnough'
_cuquery_words7='id severity summary evidence seen suspected fix'
_cuquery_words8='file module name demangledName shortName target relocatable ptxVersion binaryVersion numRegs regs registers
  sharedSizeBytes shared localSizeBytes local constSizeBytes maxThreadsPerBlock maxDynamicSharedSizeBytes
  preferredShmemCarveout cacheModeCA barriers virtualResources requiredBlockSize clusterDimMustBeSet
  requiredClusterWidth requiredClusterHeight requiredClusterDepth nonPortableClusterSizeAllowed
  clusterSchedulingPolicyPreference bestBlockSize blockSize blocksPerMultiProcessor occupancy limitedBy
  dynamicSharedBytes'
_cuquery_words9='verdict file hostname index computeCapability cc cudaDriverVersion reason targets modules modulesWithCode
  missingModules fix package packageVersion'

_cuquery() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' word words='' files=no
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $word in list | show | attr | cc | check | peers | doctor | bench | kernel | compat | snapshot | diff | devicequery) command=${command:-$word} ;; esac
  done
  # Bash splits --option=value into three words.
  if [[ $current == = ]]; then current=''; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
  [[ -n $command ]] || case $previous in --where | --sort | --limit | --fields | -o | --device | -d | --format | --from | --timeout | --color) ;; *) [[ $current == -* ]] || command=none ;; esac

  case ${command:-list}:$previous:$current in
    none:*) words='list show attr cc check peers doctor bench kernel compat snapshot diff devicequery' ;;
    list:--where:*) words=$_cuquery_words0 ;;
    list:--sort:*) words=$_cuquery_words0 ;;
    list:--limit:*) words= ;;
    list:--fields:* | list:-o:*) words=$_cuquery_words0 ;;
    list:--device:* | list:-d:*) words= ;;
    list:--format:*) words=$_cuquery_words1 ;;
    list:--from:*) files=yes ;;
    list:--timeout:*) words= ;;
    list:--color:*) words=$_cuquery_words2 ;;
    list:*:-*) words='--where --sort --reverse --limit --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    list:*) words= ;;
    show:--fields:* | show:-o:*) words=$_cuquery_words0 ;;
    show:--device:* | show:-d:*) words= ;;
    show:--format:*) words=$_cuquery_words1 ;;
    show:--from:*) files=yes ;;
    show:--timeout:*) words= ;;
    show:--color:*) words=$_cuquery_words2 ;;
    show:*:-*) words='--all --context --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    show:*) words= ;;
    attr:--fields:* | attr:-o:*) words=$_cuquery_words0 ;;
    attr:--device:* | attr:-d:*) words= ;;
    attr:--format:*) words=$_cuquery_words1 ;;
    attr:--from:*) files=yes ;;
    attr:--timeout:*) words= ;;
    attr:--color:*) words=$_cuquery_words2 ;;
    attr:*:-*) words='--raw --list --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    attr:*) words=$_cuquery_words0 ;;
    cc:--as:*) words=$_cuquery_words3 ;;
    cc:--toolkit:*) words= ;;
    cc:--fallback:*) words=$_cuquery_words4 ;;
    cc:--fields:* | cc:-o:*) words=$_cuquery_words5 ;;
    cc:--device:* | cc:-d:*) words= ;;
    cc:--format:*) words=$_cuquery_words1 ;;
    cc:--from:*) files=yes ;;
    cc:--timeout:*) words= ;;
    cc:--color:*) words=$_cuquery_words2 ;;
    cc:*:-*) words='--list --as --ptx --specific --family --lowest --highest --toolkit --fallback --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    cc:*) words=$_cuquery_words4 ;;
    check:--file:* | check:-f:*) files=yes ;;
    check:--at-least:*) words= ;;
    check:--hosts:*) words= ;;
    check:--fields:* | check:-o:*) words=$_cuquery_words0 ;;
    check:--device:* | check:-d:*) words= ;;
    check:--format:*) words=$_cuquery_words1 ;;
    check:--from:*) files=yes ;;
    check:--timeout:*) words= ;;
    check:--color:*) words=$_cuquery_words2 ;;
    check:*:-*) words='--file --any --at-least --hosts --launch --quiet --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    check:*) words=$_cuquery_words0 ;;
    peers:--fields:* | peers:-o:*) words=$_cuquery_words6 ;;
    peers:--device:* | peers:-d:*) words= ;;
    peers:--format:*) words=$_cuquery_words1 ;;
    peers:--from:*) files=yes ;;
    peers:--timeout:*) words= ;;
    peers:--color:*) words=$_cuquery_words2 ;;
    peers:*:-*) words='--bench --force --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    peers:*) words= ;;
    doctor:--package:*) words= ;;
    doctor:--fields:* | doctor:-o:*) words=$_cuquery_words7 ;;
    doctor:--device:* | doctor:-d:*) words= ;;
    doctor:--format:*) words=$_cuquery_words1 ;;
    doctor:--from:*) files=yes ;;
    doctor:--timeout:*) words= ;;
    doctor:--color:*) words=$_cuquery_words2 ;;
    doctor:*:-*) words='--no-launch --package --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    doctor:*) files=yes ;;
    bench:--duration:*) words= ;;
    bench:--fields:* | bench:-o:*) words=$_cuquery_words0 ;;
    bench:--device:* | bench:-d:*) words= ;;
    bench:--format:*) words=$_cuquery_words1 ;;
    bench:--from:*) files=yes ;;
    bench:--timeout:*) words= ;;
    bench:--color:*) words=$_cuquery_words2 ;;
    bench:*:-*) words='--duration --all-memory --force --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    bench:*) words= ;;
    kernel:--cc:*) words=$_cuquery_words4 ;;
    kernel:--where:*) words=$_cuquery_words8 ;;
    kernel:--require:*) words=$_cuquery_words8 ;;
    kernel:--sort:*) words=$_cuquery_words8 ;;
    kernel:--limit:*) words= ;;
    kernel:--block-size:*) words= ;;
    kernel:--dynamic-shared:*) words= ;;
    kernel:--fields:* | kernel:-o:*) words=$_cuquery_words8 ;;
    kernel:--device:* | kernel:-d:*) words= ;;
    kernel:--format:*) words=$_cuquery_words1 ;;
    kernel:--from:*) files=yes ;;
    kernel:--timeout:*) words= ;;
    kernel:--color:*) words=$_cuquery_words2 ;;
    kernel:*:-*) words='--cc --load --where --require --sort --reverse --limit --block-size --dynamic-shared --opt-in --all --list --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    kernel:*) files=yes ;;
    compat:--cc:*) words=$_cuquery_words4 ;;
    compat:--cuda:*) words= ;;
    compat:--exclude:*) words= ;;
    compat:--package:*) words= ;;
    compat:--fields:* | compat:-o:*) words=$_cuquery_words9 ;;
    compat:--device:* | compat:-d:*) words= ;;
    compat:--format:*) words=$_cuquery_words1 ;;
    compat:--from:*) files=yes ;;
    compat:--timeout:*) words= ;;
    compat:--color:*) words=$_cuquery_words2 ;;
    compat:*:-*) words='--cc --cuda --allow-partial --exclude --package --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    compat:*) files=yes ;;
    snapshot:--device:* | snapshot:-d:*) words= ;;
    snapshot:--format:*) words=$_cuquery_words1 ;;
    snapshot:--from:*) files=yes ;;
    snapshot:--timeout:*) words= ;;
    snapshot:--color:*) words=$_cuquery_words2 ;;
    snapshot:*:-*) words='--context --bench --force --device --format --json --csv --from --timeout --live --color --help --version' ;;
    snapshot:*) words= ;;
    diff:--fields:* | diff:-o:*) words=$_cuquery_words0 ;;
    diff:--device:* | diff:-d:*) words= ;;
    diff:--format:*) words=$_cuquery_words1 ;;
    diff:--from:*) files=yes ;;
    diff:--timeout:*) words= ;;
    diff:--color:*) words=$_cuquery_words2 ;;
    diff:*:-*) words='--all --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version' ;;
    diff:*) files=yes ;;
    devicequery:--device:* | devicequery:-d:*) words= ;;
    devicequery:--format:*) words=$_cuquery_words1 ;;
    devicequery:--from:*) files=yes ;;
    devicequery:--timeout:*) words= ;;
    devicequery:--color:*) words=$_cuquery_words2 ;;
    devicequery:*:-*) words='--device --format --json --csv --from --timeout --live --color --help --version' ;;
    devicequery:*) words= ;;
  esac

  if [[ $files == yes ]]; then
    compopt -o filenames
    mapfile -t COMPREPLY < <(compgen -f -- "$current")
  else
    local listed=${current%"${current##*,}"}
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$words" -- "${current##*,}")
  fi
}
complete -F _cuquery cuquery
