#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/report.hpp"

namespace cuquery {

struct Style {
  bool header = true;
  bool color = false;
  std::size_t width = 80;
  bool onTerminal = false;  ///< Text may be cut to the width only where no program reads it.
};

/// Turns a report into bytes as its rows arrive, appending them to `out`.
class Formatter {
 public:
  Formatter(Report report, Style style, std::string& out) : report_(std::move(report)), style_(style), out_(out) {}
  Formatter(const Formatter&) = delete;
  Formatter& operator=(const Formatter&) = delete;
  virtual ~Formatter() = default;

  virtual void add(const Record& row) = 0;
  virtual void finish(const Ending& ending) = 0;

 protected:
  const Report report_;
  const Style style_;
  std::string& out_;
};

struct Format {
  std::string_view name;
  std::unique_ptr<Formatter> (*start)(Report report, Style style, std::string& out);
  bool forPeople = false;      ///< Gets a command's digest, not all its fields.
  bool carriesErrors = false;  ///< Has a place for errors and for the reasons of missing values.
};

extern const Format textFormat, jsonFormat, csvFormat;

std::vector<std::string_view> formatNames();
const Format& formatNamed(std::string_view name);

template <class Kind>
std::unique_ptr<Formatter> startFormatter(Report report, Style style, std::string& out) {
  return std::make_unique<Kind>(std::move(report), style, out);
}

}  // namespace cuquery
