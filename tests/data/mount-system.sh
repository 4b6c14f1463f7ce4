# shellcheck shell=bash
# Inside a private mount namespace: puts the files of create-system.sh in place of the kernel's own.
mount --bind /dev/null system/dev/null &&
  mount --rbind system/dev /dev &&
  mount --bind system/driver /proc/driver &&
  mount --bind system/module /sys/module &&
  mount --bind system/pci /sys/bus/pci &&
  mount --bind system/boot_id /proc/sys/kernel/random/boot_id || exit 99
