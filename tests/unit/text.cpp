#include <random>

#include "base/printable.hpp"
#include "output/graphics.hpp"
#include "record/units.hpp"
#include "support/data.hpp"

#if __has_include(<fnmatch.h>)
#include <fnmatch.h>

#include <random>
#endif
#include "base/pattern.hpp"

using namespace cuquery;

TEST_CASE("text cannot steer a terminal") {
  CHECK(printable("a\x1b[2Jb\n") == "a\\x1b[2Jb\\x0a");
  CHECK(printable("\xC2\x9B") == "\\xc2\\x9b");
  CHECK(printable("\xE2\x80\xAE"
                  "x\xE2\x80\xAC") == "\\xe2\\x80\\xaex\\xe2\\x80\\xac");
  CHECK(printable("\xC0\xAF") == "\\xc0\\xaf");
  CHECK(printable("Größe 显卡") == "Größe 显卡");
}

TEST_CASE("any bytes become valid UTF-8 that stays as it is") {
  std::mt19937 random(2);
  for (int i = 0; i < 2000; ++i) {
    std::string bytes(random() % 8, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random() % 2 == 0 ? random() : 0x80 + random() % 0x80);
    const std::string text = printable(bytes);
    CHECK_NOTHROW(std::ignore = Json(text).dump());
    CHECK(printable(text) == text);
    CHECK(displayWidth(elided(text, 5)) <= 5);
  }
}

TEST_CASE("a rounded figure does not look exact") {
  CHECK(scaled(49152, Unit::bytes) == "48 KiB");
  CHECK(scaled(85017493504, Unit::bytes) == "79.2 GiB");
  CHECK(scaled(2147483647, Unit::bytes) == "2.00 GiB");
  CHECK(scaled(0, Unit::bytes) == "0 B");
  CHECK(scaled(1980000, Unit::kilohertz) == "1980 MHz");
}

#if __has_include(<fnmatch.h>)
TEST_CASE("patterns match as fnmatch has them") {
  const Lines parts{"a",    "b",    "/",     "-",    "]",    "*",   "?",          "[ab]",
                    "[!a]", "[^/]", "[a-c]", "[]a]", "[a-]", "\\*", "[[:digit:]]"};
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 100'000; ++round) {
    std::string pattern;
    std::string text;
    while (random() % 5 != 0) pattern += parts[random() % parts.size()];
    while (random() % 4 != 0) text += std::string_view("abc/-]*1")[random() % 8];
    REQUIRE_MESSAGE(matchesPattern(pattern, text) == (fnmatch(pattern.c_str(), text.c_str(), 0) == 0), pattern, " ",
                    text);
  }
}
#endif

TEST_CASE("a chart shows a rise of a tenth, and not noise") {
  CHECK(chartOf({57, 60, 63}, 3) == "▁▅█");
  CHECK(chartOf({1000, 998, 1001}, 3) == "███");
}
