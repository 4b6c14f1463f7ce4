# Generated from the source. To renew it: cmake --build build --target generate

Register-ArgumentCompleter -Native -CommandName cuquery, cuquery.exe -ScriptBlock {
  param([string] $current, [System.Management.Automation.Language.CommandAst] $line, [int] $cursor)

  [string] $_cuquery_words0 = 'hostname deviceCount count driverVersion driver cudaDriverVersion cuda libcudaPath os toolkitVersion toolkit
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
  [string] $_cuquery_words1 = 'text json csv env prometheus'
  [string] $_cuquery_words2 = 'auto always never'
  [string] $_cuquery_words3 = 'cmake torch nvcc xla sm int kokkos'
  [string] $_cuquery_words4 = '1.0 1.1 1.2 1.3 2.0 2.1 3.0 3.2 3.5 3.7 5.0 5.2 5.3 6.0 6.1 6.2 7.0 7.2 7.5 8.0 8.6 8.7 8.8 8.9 9.0 10.0 10.1 10.3
  10.7 11.0 12.0 12.1 tesla fermi kepler maxwell pascal volta turing ampere ada hopper blackwell rubin'
  [string] $_cuquery_words5 = 'computeCapability cc architecture arch major minor target cudaCoresPerMultiProcessor fp64CoresPerMultiProcessor
  tensorCoresPerMultiProcessor maxThreadsPerMultiProcessor maxWarpsPerMultiProcessor maxBlocksPerMultiProcessor
  regsPerMultiprocessor sharedMemPerMultiprocessor maxThreadsPerBlock regsPerBlock maxRegsPerThread
  sharedMemPerBlock sharedMemPerBlockOptin reservedSharedMemPerBlock precisions fp16 bf16 tf32 fp8 fp6 fp4 asyncCopy
  clusterLaunch tensorMemoryAccelerator tma targets familyRunsOn firstToolkit lastToolkit leastDriver'
  [string] $_cuquery_words6 = 'from to access nativeAtomics arrayAccess performanceRank link measuredBandwidth peakBandwidth fastEnough'
  [string] $_cuquery_words7 = 'id severity summary evidence seen suspected fix'
  [string] $_cuquery_words8 = 'file module name demangledName shortName target relocatable ptxVersion binaryVersion numRegs regs registers
  sharedSizeBytes shared localSizeBytes local constSizeBytes maxThreadsPerBlock maxDynamicSharedSizeBytes
  preferredShmemCarveout cacheModeCA barriers virtualResources requiredBlockSize clusterDimMustBeSet
  requiredClusterWidth requiredClusterHeight requiredClusterDepth nonPortableClusterSizeAllowed
  clusterSchedulingPolicyPreference bestBlockSize blockSize blocksPerMultiProcessor occupancy limitedBy
  dynamicSharedBytes'
  [string] $_cuquery_words9 = 'verdict file hostname index computeCapability cc cudaDriverVersion reason targets modules modulesWithCode
  missingModules fix package packageVersion'

  [hashtable] $commands = @{
    'list' = @{
      '(options)' = '--where --sort --reverse --limit --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = ''
      '--where' = $_cuquery_words0
      '--sort' = $_cuquery_words0
      '--limit' = ''
      '--fields' = $_cuquery_words0
      '-o' = $_cuquery_words0
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'show' = @{
      '(options)' = '--all --context --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = ''
      '--fields' = $_cuquery_words0
      '-o' = $_cuquery_words0
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'attr' = @{
      '(options)' = '--raw --list --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = $_cuquery_words0
      '--fields' = $_cuquery_words0
      '-o' = $_cuquery_words0
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'cc' = @{
      '(options)' = '--list --as --ptx --specific --family --lowest --highest --toolkit --fallback --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = $_cuquery_words4
      '--as' = $_cuquery_words3
      '--toolkit' = ''
      '--fallback' = $_cuquery_words4
      '--fields' = $_cuquery_words5
      '-o' = $_cuquery_words5
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'check' = @{
      '(options)' = '--file --any --at-least --hosts --launch --quiet --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = $_cuquery_words0
      '--file' = '(files)'
      '-f' = '(files)'
      '--at-least' = ''
      '--hosts' = ''
      '--fields' = $_cuquery_words0
      '-o' = $_cuquery_words0
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'peers' = @{
      '(options)' = '--bench --force --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = ''
      '--fields' = $_cuquery_words6
      '-o' = $_cuquery_words6
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'doctor' = @{
      '(options)' = '--no-launch --package --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = '(files)'
      '--package' = ''
      '--fields' = $_cuquery_words7
      '-o' = $_cuquery_words7
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'bench' = @{
      '(options)' = '--duration --all-memory --force --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = ''
      '--duration' = ''
      '--fields' = $_cuquery_words0
      '-o' = $_cuquery_words0
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'kernel' = @{
      '(options)' = '--cc --load --where --require --sort --reverse --limit --block-size --dynamic-shared --opt-in --all --list --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = '(files)'
      '--cc' = $_cuquery_words4
      '--where' = $_cuquery_words8
      '--require' = $_cuquery_words8
      '--sort' = $_cuquery_words8
      '--limit' = ''
      '--block-size' = ''
      '--dynamic-shared' = ''
      '--fields' = $_cuquery_words8
      '-o' = $_cuquery_words8
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'compat' = @{
      '(options)' = '--cc --cuda --allow-partial --exclude --package --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = '(files)'
      '--cc' = $_cuquery_words4
      '--cuda' = ''
      '--exclude' = ''
      '--package' = ''
      '--fields' = $_cuquery_words9
      '-o' = $_cuquery_words9
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'snapshot' = @{
      '(options)' = '--context --bench --force --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = ''
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'diff' = @{
      '(options)' = '--all --fields --no-header --device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = '(files)'
      '--fields' = $_cuquery_words0
      '-o' = $_cuquery_words0
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
    'devicequery' = @{
      '(options)' = '--device --format --json --csv --from --timeout --live --color --help --version'
      '(operands)' = ''
      '--device' = ''
      '-d' = ''
      '--format' = $_cuquery_words1
      '--from' = '(files)'
      '--timeout' = ''
      '--color' = $_cuquery_words2
    }
  }

  [string[]] $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } |
    ForEach-Object { $_.Extent.Text })
  [string[]] $named = @($before | Where-Object { $commands.ContainsKey($_) })
  [hashtable] $offers = if ($named) { $commands[$named[0]] } else { $commands['list'] }
  [string] $words = if ($offers.ContainsKey($before[-1])) { $offers[$before[-1]] }
    elseif ($current.StartsWith('-')) { $offers['(options)'] }
    elseif ($named) { $offers['(operands)'] }
    else { $commands.Keys -join ' ' }

  # PowerShell offers files when it is given nothing.
  if ($words -eq '(files)') { return }
  [string] $last = $current.Substring($current.LastIndexOf(',') + 1)
  -split $words | Where-Object { $_.StartsWith($last, [StringComparison]::OrdinalIgnoreCase) } | Sort-Object
}
