#include "system/connection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <random>
#include <vector>

#include "system/child_process.hpp"
#include "system/pipe.hpp"
#include "system/windows/win32.hpp"

namespace cuquery {
namespace {

File required(HANDLE handle) {
  std::optional<File> file = owning(handle, "a worker's pipe");
  if (!file) throw cannotStartWorker(lastSystemError());
  return std::move(*file);
}

/// A read that goes on beside its caller, and is given up with this object.
class PendingRead {
 public:
  PendingRead(const File& pipe, char* buffer, DWORD size) : pipe_(handleOf(pipe)) {
    state_.hEvent = handleOf(event_);
    hasStarted_ = ReadFile(pipe_, buffer, size, nullptr, &state_) != FALSE || GetLastError() == ERROR_IO_PENDING;
    if (!hasStarted_) SetEvent(event());
  }
  PendingRead(const PendingRead&) = delete;
  PendingRead& operator=(const PendingRead&) = delete;

  ~PendingRead() {
    if (hasStarted_ && !HasOverlappedIoCompleted(&state_)) CancelIoEx(pipe_, &state_);
    finish();
  }

  /// It is set once the read has ended in any way.
  [[nodiscard]] HANDLE event() const { return state_.hEvent; }

  /// Returns 0 if it failed.
  std::size_t finish() {
    DWORD count = 0;
    return hasStarted_ && GetOverlappedResult(pipe_, &state_, &count, TRUE) != FALSE ? count : 0;
  }

 private:
  HANDLE pipe_;
  File event_ = required(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED state_{};
  bool hasStarted_ = false;
};

}  // namespace

// Only a pipe with a name can be waited for. It takes one writer, so nobody else can use that name afterwards.
Pipe openPipe() {
  constexpr DWORD bufferSize = 64 << 10;
  std::random_device random;
  const std::wstring name = wide(fmt::format(R"(\\.\pipe\cuquery-{:x}-{:x})", random(), random()));
  constexpr DWORD mode = PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
  File reading =
      required(CreateNamedPipeW(name.c_str(), mode, PIPE_REJECT_REMOTE_CLIENTS, 1, 0, bufferSize, 0, nullptr));
  return {std::move(reading),
          required(CreateFileW(name.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, 0, nullptr))};
}

void Connection::send(std::string_view bytes) const { writeAll(outgoing.handle(), bytes); }

std::size_t Connection::receive(char* buffer, std::size_t size) const {
  return PendingRead(incoming, buffer, static_cast<DWORD>(size)).finish();
}

bool Connection::hasInput() const {
  DWORD count = 0;
  const bool isBroken = PeekNamedPipe(handleOf(incoming), nullptr, 0, nullptr, &count, nullptr) == FALSE;
  return isBroken || count > 0;
}

// A read of no bytes ends when there is input, and takes none. Any pipes past Windows' limit wait for the time to pass.
void waitForInput(std::span<const Connection* const> connections, std::chrono::milliseconds longest) {
  char unused = 0;
  std::list<PendingRead> reads;
  std::vector<HANDLE> events;
  for (const Connection* each : connections.first(std::min<std::size_t>(connections.size(), MAXIMUM_WAIT_OBJECTS))) {
    events.push_back(reads.emplace_back(each->incoming, &unused, 0).event());
  }
  WaitForMultipleObjects(static_cast<DWORD>(events.size()), events.data(), FALSE, static_cast<DWORD>(longest.count()));
}

}  // namespace cuquery
