#pragma once

#include <chrono>
#include <string_view>

#include "cuquery/error.hpp"

namespace cuquery {

using Clock = std::chrono::steady_clock;

/// Throws if it cannot be written, as on a full disk.
void writeOutput(std::string_view bytes);

/// A message and its hint, on standard error.
void tell(std::string_view message, std::string_view hint = {});

/// Of standard output; 80 where it is no terminal and COLUMNS is not set.
std::size_t outputWidth();

/// A line on a terminal that says what takes so long. It appears after a delay and leaves no trace.
class StatusLine {
 public:
  explicit StatusLine(Clock::duration delay);
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  [[nodiscard]] bool isDue() const { return Clock::now() >= due_; }
  void show(std::string_view text);

 private:
  Clock::time_point due_;
};

}  // namespace cuquery
