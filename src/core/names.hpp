#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "core/text.hpp"
#include "cuquery/error.hpp"
#include "cuquery/field.hpp"

namespace cuquery {

constexpr bool isIgnoredInNames(char letter) { return letter == '_' || letter == '-'; }

/// A name without letter case, `_` and `-`.
std::string folded(std::string_view name);
bool sameName(std::string_view left, std::string_view right);

/// An error for a name that is none of `known`. It suggests the nearest, or else lists them if they are few.
Error unknownName(std::string_view kind, std::string_view name, std::span<const std::string_view> known,
                  std::string_view otherwise = {});

/// Calls `visit` with the field's name and each alias.
template <class Visitor>
constexpr void forEachName(const Field& field, Visitor visit) {
  visit(field.name);
  std::size_t start = 0;
  const std::size_t size = field.aliases.size();
  const char* const letters = field.aliases.data();
  for (std::size_t end = 1; end <= size; ++end) {
    if (end < size && letters[end] != ' ') continue;
    visit(std::string_view(letters + start, end - start));
    start = end + 1;
  }
}

/// The field with this name or alias, or null.
const Field* findField(const FieldList& fields, std::string_view name);
const Field* findAttribute(const FieldList& fields, std::int64_t attribute);

/// The field with this name or alias. Throws an error that suggests the nearest.
const Field& fieldNamed(const FieldList& fields, std::string_view name, std::string_view otherwise = {});

/// Whether every name in a table leads to one row. Hashes keep this within a compiler's step limit.
template <class Row, std::size_t Count>
consteval bool namesAreDistinct(const Row (&rows)[Count]) {
  struct Slot {
    std::uint64_t hash = 0;
    const Field* owner = nullptr;
  };
  std::array<Slot, std::bit_ceil(Count * 8)> slots{};
  bool distinct = true;
  for (const Field& row : rows) {
    forEachName(row, [&](std::string_view name) {
      std::uint64_t hash = 0;
      for (const char letter : name) {
        if (!isIgnoredInNames(letter)) hash = hash * 131 + static_cast<unsigned char>(lowered(letter));
      }
      std::size_t place = hash % slots.size();
      while (slots[place].owner != nullptr && slots[place].hash != hash) place = (place + 1) % slots.size();
      if (slots[place].owner != nullptr && slots[place].owner != &row) distinct = false;
      slots[place] = {hash, &row};
    });
  }
  return distinct;
}

}  // namespace cuquery
