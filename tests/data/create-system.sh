# shellcheck shell=bash
# Lays out, under system/, the kernel's files of a healthy machine with one H100, as a real one showed them.

# add_gpu ADDRESS MINOR MODEL PCI_ID
add_gpu() {
  local device=system/pci/devices/$1
  mkdir -p "system/driver/nvidia/gpus/$1" "system/driver/nvidia/capabilities/gpu$2/mig" "$device" system/pci/drivers/nvidia
  printf 'Model: \t\t %s\nIRQ:   \t\t 41\nGPU UUID: \t GPU-5276245%s-ec35-a462-174f-fe7dbd9a3a2b\nDevice Minor: \t %s\nGPU Excluded:\t No\n' \
    "$3" "$2" "$2" >"system/driver/nvidia/gpus/$1/information"
  echo 0x10de >"$device/vendor"
  echo "$4" >"$device/device"
  echo 0x030200 >"$device/class"
  ln -sfn ../../drivers/nvidia "$device/driver"
  ln -sfn "../../devices/$1" "system/pci/drivers/nvidia/$1"
  touch "system/dev/nvidia$2"
}

if [[ ! -d system ]]; then
  mkdir -p system/{dev,module/nvidia,module/nvidia_uvm/parameters,pci/devices/0000:00:00.0}
  touch system/dev/{null,nvidiactl,nvidia-uvm}
  echo 0x8086 >system/pci/devices/0000:00:00.0/vendor
  echo 580.178.04 >system/module/nvidia/version
  echo N >system/module/nvidia_uvm/parameters/uvm_disable_hmm
  echo 00000000-0000-4000-8000-000000000000 >system/boot_id
  add_gpu 0000:00:06.0 0 'NVIDIA H100 80GB HBM3' 0x2330
  echo 'NVRM version: NVIDIA UNIX Open Kernel Module for x86_64  580.178.04  Release Build' >system/driver/nvidia/version
fi
