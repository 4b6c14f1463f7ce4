#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

// What the two fake libraries share. Any thread may call them. They are steered by variables:
//   FAKE_MACHINE  a recording in tests/data/machines or tests/data/published
//   FAKE_NVML     a recording in tests/data/nvml or tests/data/published
//   FAKE_FAULTS   CALL=ACTION, CALL@DEVICE=ACTION or CALL@DEVICE-PEER=ACTION, separated by spaces; an action is an
//                 error number, hang, jam, crash, exit, noisy, slow, lag or nonsense. A jam is a hang with the
//                 library's lock held, so every later call of that library in that process hangs too.
//   FAKE_LOG      a file that gets a line for each call
namespace fake {

using Json = nlohmann::json;

const Json& machine();
const Json& deviceAt(int ordinal);
int deviceCount();
bool hasPeerAccess(int from, int to);

/// What NVML answers about a GPU, or null. The key is the function's name, and then its arguments.
/// A device of the recording can have `nvml_state`, "idle" or "loaded", and `nvml`, answers that replace the real ones.
/// Its `later` replaces those members once the line `after` is in FAKE_LOG.
Json nvmlAnswer(int ordinal, const std::string& key);

/// Loads the JSON file that a variable names.
Json documentIn(const char* variable);

struct Call {
  int error = 0;
  bool nonsense = false;
};

/// Logs the call and acts out its fault. It may never return, so the caller must hold no lock.
Call enter(std::string_view name, int device = -1, int peer = -1);

/// With nonsense the buffer is filled to its end, with no terminator.
int giveText(Call call, const std::string& text, char* buffer, std::size_t size);

template <class Out, class Number>
int give(Call call, Out* out, Number value) {
  if (call.error == 0) *out = call.nonsense ? static_cast<Out>(-7) : static_cast<Out>(value);
  return call.error;
}

}  // namespace fake
