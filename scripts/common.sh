# shellcheck shell=bash
# What the scripts share: the Debian packages, and configuring and building. All of it writes to
# stderr and leaves stdin alone, for both belong to the program that scripts/run runs.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=$root/build
llvm=$(<"$root/cmake/llvm-version")

# The CMake packages of LLVM and MLIR import programs from their tools' packages, and do not
# load without them.
build_packages=(
  ccache cmake libcli11-dev libvulkan-dev libvulkan-volk-dev libzstd-dev ninja-build spirv-headers
  zlib1g-dev {clang,clang-tools,lld}-"$llvm" {liblld,libmlir,llvm}-"$llvm"-dev "mlir-$llvm-tools"
)
test_packages=(
  libamdhip64-dev libgmock-dev libgtest-dev "llvm-$llvm-tools" mesa-vulkan-drivers python3
  python3-numpy rocm-device-libs spirv-tools vulkan-validationlayers
)
packing_packages=(binutils dpkg-dev file g++)
lint_packages=(clang-{format,tidy}-"$llvm" flake8 git mypy opencl-c-headers shellcheck)

say() {
  echo "$(basename "$0"): $*" >&2
}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian, so the counterparts of these packages must be installed already: $*"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) =~ \
      (^| )installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing the missing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "there is no sudo; as root, run: apt-get update && apt-get install ${missing[*]}"
      exit 3
    fi
    as_root=(sudo)
  fi
  # One unreachable source fails the update, though the others may have all that is needed.
  "${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "${missing[@]}"
} >&2 </dev/null

# Runs a command while no other script works in the build folder, as in `run a | run b`.
locked() {
  mkdir -p "$build"
  flock --close "$build/scripts.lock" "$@"
} >&2 </dev/null

configure() {
  locked cmake -S "$root" --preset default --log-level=WARNING "$@"
}

prepare_runner() {
  install_missing "${build_packages[@]}"
  # A folder that is configured keeps its options, and Ninja keeps it up to date.
  [[ -f $build/build.ninja ]] || configure -DGPURUNNER_BUILD_TESTS=OFF
  # With nothing to build, there is nothing to say.
  locked ninja -C "$build" mlir-gpu-runner 2>&1 |
    sed --unbuffered -E '/Entering directory|Re-checking globbed|no work to do/d' >&2
}

prepare_tests() {
  install_missing "${build_packages[@]}" "${test_packages[@]}"
  configure -DGPURUNNER_BUILD_TESTS=ON
  locked ninja -C "$build"
}

prepare_packages() {
  install_missing "${packing_packages[@]}"
  prepare_runner
  locked ninja -C "$build" GpuRunnerSharedRuntime
}

prepare_lint() {
  install_missing "${build_packages[@]}" "${test_packages[@]}" "${lint_packages[@]}"
  configure -DGPURUNNER_BUILD_TESTS=ON
  # A source includes what this target generates.
  locked ninja -C "$build" GpuRunnerGenerated
}
