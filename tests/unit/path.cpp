#include "system/path.hpp"

#include <filesystem>
#include <random>

#include "support/data.hpp"
#include "system/operating_system.hpp"

using namespace cuquery;

TEST_CASE("paths come apart and join as the standard library's do") {
  namespace fs = std::filesystem;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto anyPath = [&](const Lines& names) {
    std::string text = "/" + names[random() % names.size()];
    while (random() % 4 != 0) text += "/" + names[random() % names.size()];
    return text;
  };
  const Lines plain{"a", "ab", "lib.so.1", ".hidden", "a b"};
  for (int round = 0; round < 2000; ++round) {
    const std::string one = anyPath(plain).substr(random() % 2);
    const std::string other = anyPath(plain).substr(one.starts_with('/') ? 0 : 1);
    INFO(one, " ", other);
    CHECK(Path(one).name() == fs::path(one).filename().string());
    CHECK(Path(one).stem() == fs::path(one).stem().string());
    CHECK(Path(one).extension() == fs::path(one).extension().string());
    CHECK(Path(one).parent().text() == fs::path(one).parent_path().generic_string());
    CHECK(Path(one).relativeTo(other).text() == fs::path(one).lexically_relative(other).generic_string());
    CHECK((Path(one) / other).text() == (fs::path(one) / other).generic_string());
    const std::string winding = (anyPath({"a", "b", ".", ".."}) + "/c").substr(random() % 2);
    CHECK(Path(winding).normal().text() == fs::path(winding).lexically_normal().generic_string());
  }
}

TEST_CASE("a drive and a share are roots only on Windows") {
  const bool isWindows = thisSystem.kind == OperatingSystem::windows;
  CHECK(Path("C:/a").isAbsolute() == isWindows);
  CHECK(Path("C:/a").parent().text() == (isWindows ? "C:/" : "C:"));
  CHECK(Path("//server/share/a/../../b").normal().text() == (isWindows ? "//server/share/b" : "/server/b"));
  CHECK(Path("//server/share/a").liesIn("//server/share"));
  CHECK_FALSE(Path("D:/a/b").liesIn("C:/a"));
  CHECK_FALSE(Path("/ab").liesIn("/a"));
}
