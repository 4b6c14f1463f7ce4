# shellcheck shell=bash
# Sourced to run Windows programs under Debian's Wine. WINE_ROOT is where its packages were unpacked, if not in /.

export WINESERVER=${WINE_ROOT:-}/usr/lib/wine/wineserver64 WINEDEBUG=-all LC_ALL=C.UTF-8
# Setting up a whole prefix takes ten seconds, and a console program needs none of it.
export WINEDLLOVERRIDES=wineboot.exe=d

# Debian's Wine reserves no addresses, so a heap at a random one can take those that Windows needs.
run_in_wine() { exec setarch --addr-no-randomize "${WINE_ROOT:-}/usr/lib/wine/wine64" "$@"; }

# start_wine WINE_READY_EXE: makes $WINEPREFIX and starts its server, which stays for a minute after its last program.
start_wine() {
  local name system=$WINEPREFIX/drive_c/windows/system32
  mkdir -p "$system" "$WINEPREFIX/dosdevices"
  ln -s ../drive_c "$WINEPREFIX/dosdevices/c:"
  ln -s / "$WINEPREFIX/dosdevices/z:"
  local for_console=(conhost.exe {user32,gdi32,win32u,version,zlib1}.dll)
  for name in {ntdll,kernel32,kernelbase,advapi32,sechost,msvcrt,ucrtbase,apisetschema}.dll start.exe "${for_console[@]}"; do
    ln -s "${WINE_ROOT:-}/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/$name" "$system/"
  done
  cat >"$WINEPREFIX/system.reg" <<'REGISTRY'
WINE REGISTRY Version 2
#arch=win64
[System\\CurrentControlSet\\Services\\Tcpip\\Parameters]
"Hostname"="desktop"
[System\\CurrentControlSet\\Control\\ComputerName\\ActiveComputerName]
"ComputerName"="DESKTOP"
REGISTRY
  "$WINESERVER" --persistent=60 </dev/null >/dev/null 2>&1
  (run_in_wine "$1")
}

stop_wine() {
  "$WINESERVER" --kill=9
  rm -rf "$WINEPREFIX"
}
