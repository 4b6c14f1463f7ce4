# shellcheck shell=bash
# Sourced by the other scripts: gets missing packages from conda-forge into .deps, or else from apt.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$PATH:$root/.deps/tools/bin

# conda_install PREFIX ARGUMENT...
conda_install() {
  local prefix=$1 conda verb=create
  shift
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  [[ -d $prefix/conda-meta ]] && verb=install
  "$conda" "$verb" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

apt_install() {
  local as_root=()
  command -v apt-get >/dev/null || return 1
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update --quiet=2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --yes --no-install-recommends "$@"
}

# Those of Debian's packages that are not installed yet.
apt_need() {
  [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] || apt_install "$@"
}

# apt_source DIRECTORY PACKAGE...: unpacks the upstream sources of Debian's packages, each into a folder of its name.
apt_source() (
  mkdir -p "$1/lists/partial" && cd "$1" || exit 1
  apt=(apt-get --quiet=2 "-oDir::State::Lists=$PWD/lists" -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache=
    "-oAPT::Sandbox::User=$(id -un)")
  # shellcheck disable=SC2016 # These are apt's own variables.
  "${apt[@]}" indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' |
    grep -E '/(debian|ubuntu)/ [a-z]+ main$' | sort -u >sources.list
  apt+=("-oDir::Etc::SourceList=$PWD/sources.list" -oDir::Etc::SourceParts=/dev/null)
  "${apt[@]}" update && "${apt[@]}" source --download-only "${@:2}" || exit 1
  for package in "${@:2}"; do
    mkdir -p "$package" && tar --extract --strip-components 1 --directory "$package" --file "$package"_*.orig.tar.?z || exit 1
  done
)

# apt_unpack DIRECTORY ARCHITECTURE PACKAGE...: unpacks Debian's packages there, which needs no root.
apt_unpack() (
  command -v apt-get >/dev/null && mkdir -p "$1/lists/partial" && cd "$1" || exit 1
  apt=(apt-get --quiet=2 "-oAPT::Architecture=$2" "-oAPT::Architectures=$2" "-oDir::State::Lists=$PWD/lists"
    -oDir::Cache::pkgcache= -oDir::Cache::srcpkgcache= "-oAPT::Sandbox::User=$(id -un)")
  "${apt[@]}" update && "${apt[@]}" download "${@:3}" || exit 1
  for package in ./*.deb; do dpkg --extract "$package" .; done
)

# Debian's Arm archives are unpacked beside the build, since installing them would add an architecture to the host.
# It sets arm_libraries to the options that name them for CMake.
unpack_arm_libraries() {
  local archives=$root/.deps/arm/usr/lib/aarch64-linux-gnu
  [[ -e $archives/libz.a ]] || apt_unpack "$root/.deps/arm" arm64 libzstd-dev liblz4-dev zlib1g-dev
  # shellcheck disable=SC2034
  arm_libraries=("-DCUQUERY_ZSTD_LIBRARY=$archives/libzstd.a" "-DCUQUERY_LZ4_LIBRARY=$archives/liblz4.a"
    "-DCUQUERY_ZLIB_LIBRARY=$archives/libz.a")
}

# install_packages tools|libraries "CONDA PACKAGES" "APT PACKAGES"
install_packages() {
  local from_conda from_apt
  read -ra from_conda <<<"$2"
  read -ra from_apt <<<"$3"
  # Only headers and static archives are used of the libraries, so what they depend on is not needed.
  [[ $1 == libraries ]] && from_conda+=(--no-deps)
  echo "Getting $2" >&2
  conda_install "$root/.deps/$1" "${from_conda[@]}" >&2 && return
  apt_install "${from_apt[@]}" >&2 && return
  printf 'Install these, then try again.\n  with apt:         %s\n  from conda-forge: %s\n' "$3" "$2" >&2
  return 1
}

# need_tools COMMAND:CONDA_PACKAGE:APT_PACKAGE...
need_tools() {
  local tool command from_conda from_apt conda_list=() apt_list=()
  for tool in "$@"; do
    IFS=: read -r command from_conda from_apt <<<"$tool"
    command -v "$command" >/dev/null && continue
    conda_list+=("$from_conda")
    apt_list+=("$from_apt")
  done
  ((${#conda_list[@]} == 0)) || install_packages tools "${conda_list[*]}" "${apt_list[*]}"
}
