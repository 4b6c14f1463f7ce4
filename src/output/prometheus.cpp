#include <fmt/format.h>

#include <map>
#include <set>

#include "base/names.hpp"
#include "base/printable.hpp"
#include "output/formatter.hpp"
#include "record/spelling.hpp"

namespace cuquery {
namespace {

struct BaseUnit {
  std::string_view suffix;
  double divisor = 1;  ///< Stored units in one base unit.
  double factor = 1;   ///< Or the reverse, which keeps both exact.
};

BaseUnit baseUnitOf(Unit unit) {
  switch (unit) {
    case Unit::bytes: return {"_bytes"};
    case Unit::bits: return {"_bytes", 8};
    case Unit::kilohertz: return {"_hertz", 1, 1000};
    case Unit::bytesPerSecond: return {"_bytes_per_second"};
    case Unit::bitsPerSecond: return {"_bytes_per_second", 8};
    case Unit::seconds: return {"_seconds"};
    case Unit::milliwatts: return {"_watts", 1000};
    case Unit::celsius: return {"_celsius"};
    case Unit::percent: return {"_ratio", 100};
    case Unit::fraction: return {"_ratio"};
    default: return {};
  }
}

std::string label(std::string_view name, std::string_view text) {
  std::string quoted = fmt::format("{}=\"", name);
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + "\",";
}

std::string numberName(const Field& field) {
  std::string name = snakeCase(field.name);
  // That ending is reserved for histograms.
  constexpr std::string_view count = "_count";
  if (name.ends_with(count)) name.erase(name.size() - count.size()).append(name.ends_with('s') ? "es" : "s");
  const std::string_view suffix = baseUnitOf(field.unit).suffix;
  return name.ends_with(suffix) ? name : name.append(suffix);
}

/// The text format that node_exporter's textfile collector reads. A metric's lines must stand together, so
/// nothing is written before the end.
class PrometheusFormatter : public Formatter {
 public:
  PrometheusFormatter(Report report, Style style, std::string& out) : Formatter(std::move(report), style, out) {
    addRecord(report_.head, fmt::format("{}_", report_.headName), "", {});
  }

  void add(const Record& row) override {
    const bool areGpus = report_.rowsName == "devices";
    Keys keys;
    if (areGpus) keys = {{"hostname", "hostname"}, {"index", "gpu"}, {"uuid", "uuid"}};
    if (report_.rowsName == "peers") keys = {{"from", "from"}, {"to", "to"}};
    std::string labels;
    for (const auto& [field, name] : keys) {
      if (const auto value = row.get<std::string>(field)) labels += label(name, *value);
    }
    // Other rows have only their place to tell them apart.
    if (labels.empty() || !labelsSeen_.insert(labels).second) labels += label("row", std::to_string(rowCount_));
    ++rowCount_;
    addRecord(row, areGpus ? "" : fmt::format("{}_", report_.rowsName), labels, keys);
  }

  void finish(const Ending& ending) override {
    addRecord(ending.totals, "", "", {});
    if (ending.error) addFailure("", "command", *ending.error);
    addSample("failures", "How many things failed as this was read.", "", failures_);
    // Each metric is freed as it is written, so that a cluster's samples are never held twice.
    out_.reserve(out_.size() + size_);
    while (!metrics_.empty()) out_ += metrics_.extract(metrics_.begin()).mapped();
  }

 private:
  /// The fields that become labels, with those labels' names.
  using Keys = std::map<std::string_view, std::string_view>;

  void addSample(const std::string& name, std::string_view help, std::string_view labels, double value) {
    std::string& lines = metrics_[name];
    const std::size_t before = lines.size();
    if (lines.empty()) lines = fmt::format("# HELP cuquery_{0} {1}\n# TYPE cuquery_{0} gauge\n", name, help);
    lines.append("cuquery_").append(name);
    if (labels.ends_with(',')) labels.remove_suffix(1);
    if (!labels.empty()) lines.append("{").append(labels).append("}");
    lines += fmt::format(" {}\n", value);
    size_ += lines.size() - before;
  }

  void addFailure(const std::string& labels, std::string_view source, const Error& error) {
    ++failures_;
    addSample("failure", "Something failed; the value is the exit status that it causes.",
              labels + label("source", source) + label("message", error.what()), static_cast<int>(error.status));
  }

  void addRecord(const Record& record, const std::string& prefix, const std::string& labels, const Keys& keys) {
    for (const Cell& cell : record.cells) {
      if (cell.field->name == "memBandwidthGBs") continue;  // It repeats another field, and not in a base unit.
      if (cell.available() && !keys.contains(cell.field->name)) addCell(cell, prefix, labels);
    }
    if (record.error) addFailure(labels, "driver", *record.error);
    for (const Fault& fault : record.faults) addFailure(labels, fault.source, fault.error);
    if (!record.error && record.faults.empty()) addUnreadHealth(record, labels);
  }

  /// An unknown value has no sample, so an alert on the verdict would stay silent.
  void addUnreadHealth(const Record& record, const std::string& labels) {
    const Cell* verdict = record.find("healthy");
    if (verdict == nullptr) verdict = record.find("health");
    if (verdict == nullptr || verdict->available() || isLack(verdict->cause())) return;
    addFailure(labels, "health", verdict->absence());
  }

  void addCell(const Cell& cell, const std::string& prefix, const std::string& labels) {
    const Field& field = *cell.field;
    const std::string_view help = field.help.empty() ? field.name : field.help;
    const BaseUnit unit = baseUnitOf(field.unit);
    if (field.type == Type::integer || field.type == Type::real || field.type == Type::flag) {
      const double stored = field.type == Type::flag ? (cell.as<bool>() ? 1 : 0) : cell.as<double>();
      return addSample(prefix + numberName(field), help, labels, stored * unit.factor / unit.divisor);
    }
    if (const auto* numbers = std::get_if<Integers>(&cell.value)) {
      for (std::size_t i = 0; i < numbers->size(); ++i) {
        addSample(prefix + numberName(field), help, labels + label("position", std::to_string(i)),
                  static_cast<double>((*numbers)[i]) * unit.factor / unit.divisor);
      }
      return;
    }
    // Words that hold a reading would make a new series whenever it changes.
    const bool isReading = field.stability == Stability::reading;
    if (field.type == Type::texts && isReading && !report_.keepWhole) return;

    Texts members{plainText(cell)};
    if (field.type == Type::texts) members = cell.as<Texts>();
    if (field.type == Type::mask) members = maskNames(field, std::get<std::int64_t>(cell.value));
    // A name must not hold that of a type of metric.
    const std::string name = field.name == "summary" ? "headline" : snakeCase(field.name);
    std::map<std::string, int> samples;
    if (field.type == Type::mask && isReading) {
      for (const Choice& absent : field.choices) samples[std::string(absent.name)] = 0;
    }
    for (const std::string& member : members) samples[member] = 1;
    for (const auto& [member, value] : samples) {
      addSample(prefix + name + "_info", help, labels + label("value", member), value);
    }
  }

  std::map<std::string, std::string> metrics_;  ///< The lines of each, by its name.
  std::size_t size_ = 0;                        ///< Of all those lines.
  std::set<std::string> labelsSeen_;
  std::size_t rowCount_ = 0;
  int failures_ = 0;
};

}  // namespace

extern const Format prometheusFormat{
    .name = "prometheus", .start = startFormatter<PrometheusFormatter>, .audience = Audience::monitors};

}  // namespace cuquery
