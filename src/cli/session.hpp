#pragma once

#include <memory>
#include <optional>
#include <string>

#include "cli/command.hpp"
#include "isolate/isolation.hpp"
#include "output/formatter.hpp"
#include "record/table.hpp"

namespace cuquery {

/// One run of a command: its arguments, its output and its exit status.
class Session {
 public:
  Session(std::string programName, Arguments given) : program(std::move(programName)), arguments(std::move(given)) {}

  const std::string program;
  const Arguments arguments;

  /// Follows the options that every command has. The format comes first, so that a later error is reported in it.
  void applyCommonOptions(const Command& command);

  /// What the command offers to whoever reads the chosen format.
  template <class T>
  [[nodiscard]] T choose(const ByAudience<T>& offers) const {
    return offers.of(format_->audience);
  }

  /// What `-o` names, if it was given.
  [[nodiscard]] std::optional<FieldList> chosenFields(const FieldFinder& findField) const;

  /// What `-o` names among `all`; without it `digest` for people and `all` for programs.
  [[nodiscard]] FieldList columns(const FieldList& all, const FieldList& digest) const;

  /// Worker processes with the deadline of `--timeout`. A terminal is told what takes so long.
  [[nodiscard]] Isolation isolation() const;

  /// Called often while the driver is waited for. Its workers have started by then, so this may start threads.
  std::function<void()> whileWaiting = [] {};

  /// What a terminal is told while the driver works, in place of the call that is being waited for.
  void setProgress(std::string text) { progress_ = std::move(text); }

  /// From here on only usage errors are printed.
  void beQuiet() { quiet_ = true; }

  /// From here on `report` ends the command, unless the format can say within its output what failed.
  void refusePartialOutput() { refusesPartialOutput_ = true; }

  void begin(Report report);
  void add(const Record& row);
  void finish(const Ending& ending = {});

  /// In place of `finish`, where there is no row to give. A document then has no list, on which a test would pass.
  void finishWithoutRows(const Error& why);

  /// For the few texts that no formatter lays out.
  void print(std::string_view text);

  /// Says something on standard error.
  void warn(std::string_view message, std::string_view hint = {}) const;

  [[nodiscard]] Status status() const { return status_; }

  /// Makes the command end with this status, unless it has a worse one.
  void setStatus(Status status);

  /// Tells of a failure that the command outlives, and sets the status.
  void report(const Error& error);

  /// Names the host in the document of a total failure.
  void describeHost(Record host) { host_ = std::move(host); }

  /// Tells of the failure that ended the command. Output that is still held back is dropped.
  void fail(const Error& error);

  /// Writes what is held back, and gives the exit status.
  Status end();

 private:
  [[nodiscard]] bool formatHoldsFailures() const {
    return choose<bool>({.people = false, .programs = false, .documents = true});
  }
  void flush();

  const Format* format_ = &textFormat;
  Style style_;
  Seconds timeout_{60};
  bool quiet_ = false;
  bool refusesPartialOutput_ = false;
  Status status_ = Status::success;
  Record host_;
  std::string progress_;
  std::string pending_;
  bool anyWritten_ = false;
  std::unique_ptr<Formatter> formatter_;
};

}  // namespace cuquery
