#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "core/table.hpp"
#include "output/formatter.hpp"

namespace cuquery {

using Seconds = std::chrono::duration<double>;

/// One run of a command: its arguments, its output and its exit status.
class Session {
 public:
  Session(std::string programName, Arguments given);

  const std::string program;
  const Arguments arguments;

  [[nodiscard]] const Format& format() const { return *format_; }
  [[nodiscard]] Seconds timeout() const { return timeout_; }
  [[nodiscard]] Status status() const { return status_; }

  /// For a command whose natural format is not text.
  void preferFormat(const Format& format);

  /// From here on only usage errors are printed.
  void beQuiet() { quiet_ = true; }

  /// What `-o` names, if it was given.
  [[nodiscard]] std::optional<FieldList> chosenFields(const FieldFinder& findField) const;

  /// What `-o` names among `all`; without it `digest` for people and `all` for programs.
  [[nodiscard]] FieldList columns(const FieldList& all, const FieldList& digest) const;

  void begin(Report report);
  void add(const Record& row);
  void finish(const Ending& ending = {});

  /// For the few texts that no formatter lays out.
  void print(std::string_view text);

  /// Says something on standard error.
  void warn(std::string_view message, std::string_view hint = {}) const;

  /// Makes the command end with this status, unless it has a graver one.
  void setStatus(Status status);

  /// Tells of a failure that the command outlives, and sets the status.
  void report(const Error& error, std::string_view subject = {});

  /// Names the host in the document of a total failure.
  void describeHost(Record host) { host_ = std::move(host); }

  /// Tells of the failure that ended the command. Output that is still held back is dropped.
  void fail(const Error& error);

  /// Writes what is held back, and gives the exit status.
  Status end();

 private:
  void flush();

  const Format* format_ = &textFormat;
  bool formatChosen_ = false;
  Style style_;
  Seconds timeout_{60};
  bool quiet_ = false;
  Status status_ = Status::success;
  Record host_;
  std::string pending_;
  bool anyWritten_ = false;
  std::unique_ptr<Formatter> formatter_;
};

}  // namespace cuquery
