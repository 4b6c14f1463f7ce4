#include <cmath>

#include "cuquery/condition.hpp"
#include "output/formatter.hpp"
#include "record/order.hpp"
#include "record/table.hpp"
#include "snapshot/snapshot_document.hpp"
#include "support/data.hpp"
#include "system/multiply_add.hpp"

using namespace cuquery;

namespace {

constexpr Choice choices[] = {{1, "one"}, {2, "two"}};

struct Sample {
  Field field;
  Value value;
  Value greater;
  std::string readable;
  std::string plain;
  std::string condition;  ///< True of `value`, and false of `greater`.
};

const std::vector<Sample> samples{
    {{.name = "a", .unit = Unit::bytes}, 2048, 4096, "2 KiB", "2048", "a<3KiB"},
    {{.name = "a", .type = Type::flag}, 0, 1, "no", "false", "!a"},
    {{.name = "a", .type = Type::choice, .choices = choices}, 1, 2, "one", "one", "a==one"},
    {{.name = "a", .type = Type::mask, .choices = choices}, 1, 3, "one", "one", "a!~two"},
    {{.name = "a", .type = Type::cudaVersion}, 12040, 13000, "12.4", "12.4", "a<13"},
    {{.name = "a", .type = Type::real}, 0.25, 3.0, "0.25", "0.25", "a<=0.25"},
    {{.name = "a", .type = Type::real, .unit = Unit::fraction}, 0.25, 1.0, "25%", "0.25", "a<50%"},
    {{.name = "a", .type = Type::real, .unit = Unit::bytesPerSecond},
     54.5e9,
     3e12,
     "54.5 GB/s",
     "54500000000",
     "a<1TB/s"},
    {{.name = "a", .type = Type::text}, "sm_90", "sm_100", "sm_90", "sm_90", "a~90"},
    {{.name = "a", .type = Type::version}, "550.54.15", "1000.1", "550.54.15", "550.54.15", "a<580"},
    {{.name = "a", .type = Type::capability}, "9.0", "10.0", "9.0", "9.0", "a<10"},
    {{.name = "a", .type = Type::architecture}, "Volta", "Ada", "Volta", "Volta", "a<ampere"},
    {{.name = "a", .type = Type::integers}, Integers{1, 2}, Integers{1, 3}, "1 x 2", "1 2", "a<=1x2"},
    {{.name = "a", .type = Type::texts}, Texts{"x", "y"}, Texts{"z"}, "x, y", "x y", "a~y"},
};

std::string formatted(const Cell& cell, std::string_view format) {
  std::string text;
  const auto formatter =
      formatNamed(format).start({.rowsName = "rows", .columns = {cell.field}}, {.header = false}, text);
  formatter->add({{cell}});
  formatter->finish({});
  return text;
}

}  // namespace

TEST_CASE("there is a sample of every type") {
  for (int type = 0; type <= static_cast<int>(Type::texts); ++type) {
    CHECK(std::ranges::count(samples, static_cast<Type>(type), [](const Sample& sample) { return sample.field.type; }) >
          0);
  }
}

TEST_CASE("every type works in every format, in a snapshot, in a condition and in sorting") {
  for (const Sample& sample : samples) {
    CAPTURE(sample.plain);
    const Cell cell{&sample.field, sample.value};
    const Cell greater{&sample.field, sample.greater};
    CHECK(formatted(cell, "text") == sample.readable + "\n");
    CHECK(formatted(cell, "csv").starts_with(sample.plain));
    CHECK(formatted(cell, "env") == Has{"_A='" + sample.plain + "'\n"});
    for (const Cell& saved : {cell, greater}) {
      const Json row = Json::parse(formatted(saved, "json"))["rows"][0];
      CHECK((recordIn(row, {&sample.field}, "row").cells.at(0).value == saved.value));
    }

    const FieldList fields{&sample.field};
    const Condition condition(sample.condition, finderOf(fields));
    CHECK(condition.isMetBy({{cell}}));
    CHECK_FALSE(condition.isMetBy({{greater}}));
    CHECK(comesBefore(cell, greater, Direction::ascending));
    CHECK_FALSE(comesBefore(cell, greater, Direction::descending));
  }
}

// The results are glibc's, with which an H100 and an H200 agree.
TEST_CASE("a fused multiply-add rounds once") {
  const auto sumOfChains = [](auto factor) {
    using Real = decltype(factor);
    Real sum = 0;
    for (int number = 1; number <= 32; ++number) {
      const Real root = std::sqrt(static_cast<Real>(number) + Real{0.5});
      Real value = root;
      for (int step = 0; step < 512; ++step) value = fusedMultiplyAdd(value, factor, -root / 7);
      sum += value;
    }
    return sum;
  };
  CHECK(sumOfChains(static_cast<float>(1.001)) == -0x1.708206p+13F);
  CHECK(sumOfChains(1.001) == -0x1.7080d342880b7p+13);
}
