#include <numeric>
#include <random>

#include "binary/compatibility.hpp"
#include "binary/demangle.hpp"
#include "binary/kernel_info.hpp"
#include "support/binaries.hpp"
#include "support/data.hpp"
#include "system/parallel.hpp"

using namespace cuquery;

namespace {

/// Reads all there is, and gives the kernels' names or the complaint.
std::string readAll(const std::string& file) {
  try {
    const auto modules = findModules(Bytes(file), "");
    if (!modules) return "unknown";
    std::string names;
    for (const Module& module : *modules) {
      for (const Image& image : module.images) {
        for (const KernelInfo& kernel : kernelsIn(image)) names += image.targetName() + ":" + kernel.name + " ";
      }
    }
    return names;
  } catch (const Error& error) {
    CHECK(error.status == Status::badInput);
    return error.what();
  }
}

Fit fitOf(CodeKind kind, const char* target, const char* gpu, std::optional<Version> cuda = std::nullopt) {
  const Module module{
      .images = {{.kind = kind, .target = *Target::parse(target), .version = {kind == CodeKind::ptx ? 8 : 1, 7}}}};
  return pickImage(module, {ComputeCapability::parse(gpu), cuda}).fit;
}

constexpr std::size_t entry = 16;  // Where a fatbin's first entry starts.

}  // namespace

TEST_CASE("fatbins are found wherever they lie") {
  const std::string fatbin = kernelFixture("load/sm_90.fatbin");
  const std::string found = "sm_90:scale ";
  CHECK(readAll(hostElf({{".nv_fatbin", fatbin + std::string(1000, '\0') + fatbin}})) == found + found);
  CHECK(readAll(archive({{"odd.txt", "x"}, {"a.o", hostElf({{".nv_fatbin", fatbin}})}})) == found);
  // Around the edges of the blocks, pieces and chunks that the search works in.
  for (const std::size_t edge : {256U, 128U << 10, 2U << 20}) {
    for (std::size_t offset = edge - 9; offset <= edge; ++offset) {
      CHECK(readAll(hostElf({{".ldata", std::string(offset, 'P') + fatbin}})) == found);
    }
  }
  CHECK(readAll(hostElf({{".rodata", fatbin.substr(0, 8) + "only the signature" + fatbin}})) == found);
}

TEST_CASE("relocatable code counts only where there is no linked code") {
  const std::string relocatable = kernelFixture("relocatable.fatbin");
  CHECK(readAll(hostElf({{"__nv_relfatbin", relocatable}})) == "sm_90:scale ");
  CHECK(readAll(hostElf({{"__nv_relfatbin", relocatable}, {".nv_fatbin", kernelFixture("load/sm_80.fatbin")}})) ==
        "sm_80:scale ");
}

TEST_CASE("a register count may stand only in the section header") {
  // As in the hand-assembled kernels of cuBLASLt: every record of registers is given another id.
  std::string cubin = kernelFixture("load/sm_80.fatbin");
  const std::string record("\x04\x2F\x08\x00", 4);
  REQUIRE(cubin == Has{record});
  const auto before = kernelsIn(findModules(Bytes(cubin), "")->front().images.front());
  cubin[cubin.find(record) + 1] = 0x7F;
  CHECK(kernelsIn(findModules(Bytes(cubin), "")->front().images.front()).front().attributes ==
        before.front().attributes);
}

TEST_CASE("every cut of a file is refused") {
  for (const std::string& whole : {kernelFixture("load/sm_90a.cubin"), kernelFixture("load/sm_80+compute_80.fatbin"),
                                   hostElf({{".nv_fatbin", kernelFixture("load/compute_75.fatbin")}})}) {
    for (std::size_t size = 6; size < whole.size(); ++size) {
      CHECK_MESSAGE(readAll(whole.substr(0, size)) == Has{"cut or corrupt"}, size);
    }
  }
  const std::string ptx = kernelFixture("load/compute_80.ptx");
  CHECK(readAll(ptx) == "compute_80:scale ");
  CHECK(readAll(ptx.substr(0, ptx.size() - 3)) == Has{"cut or corrupt"});
}

TEST_CASE("sizes that lie are refused") {
  for (const char* name : {"kernels.zstd.fatbin", "kernels.lz4.fatbin"}) {
    const std::string packed = kernelFixture(name);
    CHECK(readAll(patched(packed, entry + 56, std::uint64_t{1} << 40)) == Has{"larger than the limit of 1024 MiB"});
    CHECK(readAll(patched(packed, entry + 56, std::uint64_t{500} << 20)) ==
          Has{"does not decompress to its stated size"});
    CHECK(readAll(patched(packed, entry + 56, std::uint64_t{100})) == Has{"does not decompress to its stated size"});
    CHECK(readAll(patched(packed, entry + 16, UINT32_MAX)) == Has{"runs past the end"});
    CHECK(readAll(patched(packed, entry + 8, UINT64_MAX - 60)) == Has{"runs past the end"});
    CHECK(readAll(patched(packed, entry + 4, std::uint32_t{0})) == Has{"too short"});
  }
  std::string nested = kernelFixture("load/sm_90.fatbin");
  for (int depth = 0; depth < 5; ++depth) nested = archive({{"inner.a", nested}});
  CHECK(readAll(nested) == Has{"nest deeper than 4"});
}

TEST_CASE("damage ends in an answer or an error") {
  std::mt19937 random(3);
  int refused = 0;
  for (const char* name : {"kernels.sm_90.cubin", "kernels.abi7.cubin", "kernels.zstd.fatbin", "kernels.lz4.fatbin"}) {
    const std::string whole = kernelFixture(name);
    for (int i = 0; i < 300; ++i) {
      std::string damaged = whole;
      for (int hit = 0; hit < 20; ++hit) damaged[random() % damaged.size()] = static_cast<char>(random());
      refused += readAll(damaged) == Has{"corrupt"} ? 1 : 0;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("code runs where NVIDIA's rules say") {
  using enum CodeKind;
  CHECK(fitOf(cubin, "sm_80", "8.9") == Fit::native);
  CHECK(fitOf(cubin, "sm_86", "8.0") == Fit::none);
  CHECK(fitOf(cubin, "sm_120", "12.1") == Fit::native);
  CHECK(fitOf(cubin, "sm_100a", "10.3") == Fit::none);
  CHECK(fitOf(cubin, "sm_100f", "10.3") == Fit::native);
  CHECK(fitOf(cubin, "sm_100", "10.1") == Fit::none);
  CHECK(fitOf(cubin, "sm_101", "11.0") == Fit::native);
  CHECK(fitOf(cubin, "sm_50", "5.3") == Fit::none);
  CHECK(fitOf(cubin, "sm_70", "7.5") == Fit::native);
  CHECK(fitOf(cubin, "sm_80", "8.7", Version{12, 6}) == Fit::none);
  CHECK(fitOf(cubin, "sm_80", "8.7", Version{13, 0}) == Fit::uncertain);
  CHECK(fitOf(cubin, "sm_80", "8.7") == Fit::uncertain);
  CHECK(fitOf(ptx, "compute_80", "8.7") == Fit::jit);
  CHECK(fitOf(ptx, "compute_90a", "10.0") == Fit::none);
  CHECK(fitOf(ptx, "compute_100f", "12.0") == Fit::none);
  CHECK(fitOf(ptx, "compute_101f", "11.0") == Fit::jit);
  CHECK(fitOf(ptx, "compute_101f", "10.3") == Fit::none);
  CHECK(fitOf(ptx, "compute_80", "9.0", Version{12, 7}) == Fit::none);
  CHECK(fitOf(ptx, "compute_80", "9.0", Version{12, 8}) == Fit::jit);
  CHECK(fitOf(ltoIr, "sm_90", "9.0") == Fit::none);
  CHECK(firstCudaForPtx({7, 8}) == Version{11, 8});
  CHECK(firstCudaForPtx({8, 5}) == Version{12, 5});
  CHECK(firstCudaForPtx({9, 2}) == Version{13, 2});
}

TEST_CASE("names stay readable") {
  CHECK(demangled("_ZN7filters8convolveILi40EEEvPdi") == "void filters::convolve<40>(double*, int)");
  CHECK(shortKernelName("_ZN7filters8convolveILi40EEEvPdi") == "filters::convolve<40>");
  CHECK(shortKernelName("_ZN12_GLOBAL__N_14fillEPFvvE") == "(anonymous namespace)::fill");
  CHECK(demangled("f") == "f");
  CHECK(shortKernelName("_ZN7cutlass6KernelI" + std::string(70'000, 'i') + "EEvv") == "cutlass::Kernel<…>");
}

TEST_CASE("parallel work arrives in order, and its first failure is the one thrown") {
  std::vector<std::size_t> seen;
  const auto square = [](std::size_t i) { return i < 700 ? i * i : throw Error(Status::badInput, std::to_string(i)); };
  CHECK_THROWS_WITH(
      inParallel(1000, true, square, [&](std::size_t i, std::size_t value) { seen.push_back(value - i * i + i); }),
      "700");
  std::vector<std::size_t> expected(700);
  std::iota(expected.begin(), expected.end(), 0);
  CHECK(seen == expected);
}
