#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "cuquery/error.hpp"
#include "cuquery/field.hpp"

namespace cuquery {

/// The reason that a field has no value.
struct Unavailable {
  std::string reason;
  /// Two absences are the same whatever their wording.
  bool operator==(const Unavailable& /*other*/) const { return true; }
};

using Integers = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;

/// A value in the driver's own terms: flags, choices and masks are integers, which the field's type decodes.
using Value = std::variant<Unavailable, std::int64_t, double, std::string, Integers, Texts>;

/// One field with its value.
struct Cell {
  const Field* field;
  Value value;

  [[nodiscard]] bool available() const { return !std::holds_alternative<Unavailable>(value); }

  /// The value as `attr` prints it: `true`, `exclusive-process`, `1024 1024 64`. Empty if unavailable.
  [[nodiscard]] std::string text() const;

  /// The value as `bool`, `std::int64_t`, `double`, `std::string` (any field), `Integers` or `Texts`.
  /// Throws `Error` if it is unavailable or of another type.
  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_same_v<T, bool>) {
      if (field->type == Type::flag) return as<std::int64_t>() != 0;
    } else if constexpr (std::is_same_v<T, std::string>) {
      if (available()) return text();
    } else {
      if (const T* held = std::get_if<T>(&value)) return *held;
    }
    throw available() ? typeMismatch() : absence();
  }

  /// For a cell that is unavailable: the error that says why.
  [[nodiscard]] Error absence() const;

 private:
  [[nodiscard]] Error typeMismatch() const;
};

/// What is known of one thing: a GPU, a host, a kernel.
struct Record {
  std::vector<Cell> cells;
  std::optional<Error> error = {};  ///< Set if the thing failed; the cells then hold what was read before.

  /// The cell of the field with exactly this name, or null.
  [[nodiscard]] const Cell* find(std::string_view name) const;

  /// The cell of the field with exactly this name. Throws `Error` if the record lacks it.
  [[nodiscard]] const Cell& at(std::string_view name) const;

  /// The value, or nothing if the record lacks the field or the value is unavailable.
  template <class T>
  [[nodiscard]] std::optional<T> get(std::string_view name) const {
    const Cell* cell = find(name);
    return cell != nullptr && cell->available() ? std::optional<T>(cell->as<T>()) : std::nullopt;
  }
};

/// The record on one line: `name=value` pairs with readable units.
std::string toLine(const Record& record);

/// The record as a grouped, aligned page, like that of `cuquery show`.
std::string toText(const Record& record);

}  // namespace cuquery
