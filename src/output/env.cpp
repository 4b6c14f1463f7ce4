#include <fmt/format.h>

#include "base/names.hpp"
#include "base/printable.hpp"
#include "base/text.hpp"
#include "output/formatter.hpp"
#include "record/spelling.hpp"

namespace cuquery {
namespace {

std::string variableName(std::string_view name) { return uppered(snakeCase(name)); }

/// Shell assignments whose names follow the paths in the JSON document.
class EnvFormatter : public Formatter {
 public:
  EnvFormatter(Report report, Style style, std::string& out)
      : Formatter(std::move(report), style, out), rowsPrefix_(variableName(report_.rowsName)) {
    for (const Field* column : report_.columns) columnNames_.push_back(variableName(column->name));
    if (!report_.rowsName.empty()) assignAll(variableName(report_.headName) + "_", report_.head);
  }

  void add(const Record& row) override {
    const std::string prefix = fmt::format("{}_{}_", rowsPrefix_, rowCount_++);
    for (std::size_t i = 0; i < row.cells.size(); ++i) assign(prefix, columnNames_[i], textOf(row.cells[i]));
    if (row.error) assign(prefix, "ERROR", row.error->what());
  }

  void finish(const Ending& ending) override {
    if (report_.rowsName.empty()) return;
    if (report_.tellsRowCount) assign(rowsPrefix_, "_COUNT", std::to_string(rowCount_));
    assignAll("", ending.totals);
  }

 private:
  [[nodiscard]] std::string textOf(const Cell& cell) const { return report_.raw ? rawText(cell) : plainText(cell); }

  void assignAll(std::string_view prefix, const Record& record) {
    for (const Cell& cell : record.cells) assign(prefix, variableName(cell.field->name), textOf(cell));
  }

  void assign(std::string_view prefix, std::string_view name, std::string_view text) {
    out_.append("CUQUERY_").append(prefix).append(name).append("='");
    for (const char letter : printable(text)) {
      if (letter == '\'') out_ += "'\\'";
      out_ += letter;
    }
    out_ += "'\n";
  }

  std::string rowsPrefix_;
  std::vector<std::string> columnNames_;
  std::size_t rowCount_ = 0;
};

}  // namespace

extern const Format envFormat{.name = "env", .start = startFormatter<EnvFormatter>};

}  // namespace cuquery
