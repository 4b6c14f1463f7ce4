#include "cli/skipped_input.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace cuquery {
namespace {

constexpr Field fileField{
    .name = "file", .help = "The file that was not read or judged, or not all of it.", .type = Type::text};
constexpr Field reasonField{.name = "reason", .help = "Why not.", .type = Type::text};

}  // namespace

const FieldList& SkippedInput::fields() {
  static const FieldList all{&fileField, &reasonField};
  return all;
}

void SkippedInput::add(const std::string& file, const std::string& reason) {
  rows_.push_back({{{&fileField, file}, {&reasonField, reason}}});
}

void SkippedInput::appendTo(Ending& ending) const {
  if (rows_.empty()) return;
  Texts files;
  for (const Record& row : rows_) {
    if (files.empty() || files.back() != row.at(fileField).text()) files.push_back(row.at(fileField).text());
  }
  ending.note = fmt::format("skipped all or part of {}: {}", counted(files.size(), "file"), listSome(files));
  ending.appendixName = "skipped";
  ending.appendix = rows_;
}

}  // namespace cuquery
