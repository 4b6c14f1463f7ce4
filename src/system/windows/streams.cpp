#include "system/streams.hpp"

#include "system/windows/win32.hpp"

namespace cuquery {
namespace {

HANDLE handleOf(Stream stream) { return GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE); }

/// Has a console act on escape sequences for as long as it lives, so that the shell gets its own mode back even after
/// Ctrl-C.
class EscapeMode {
 public:
  explicit EscapeMode(HANDLE handle) : handle_(handle) {
    constexpr DWORD wanted = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;
    isConsole = GetConsoleMode(handle, &before_) != FALSE;
    isOn = isConsole && SetConsoleMode(handle, before_ | wanted) != FALSE;
  }
  EscapeMode(const EscapeMode&) = delete;
  EscapeMode& operator=(const EscapeMode&) = delete;

  ~EscapeMode() {
    if (isOn) SetConsoleMode(handle_, before_);
  }

  bool isConsole = false;
  bool isOn = false;  ///< The legacy console refuses.

 private:
  HANDLE handle_;
  DWORD before_ = 0;
};

/// In UTF-16, so the console's code page does not matter.
bool writeToConsole(HANDLE console, std::string_view bytes) {
  const std::wstring text = wide(bytes);
  DWORD count = 0;
  for (std::wstring_view rest = text; !rest.empty(); rest.remove_prefix(count)) {
    if (WriteConsoleW(console, rest.data(), static_cast<DWORD>(rest.size()), &count, nullptr) == FALSE) return false;
  }
  return true;
}

}  // namespace

bool writeTo(Stream stream, std::string_view bytes) {
  HANDLE handle = handleOf(stream);
  if (const EscapeMode mode(handle); mode.isConsole) return writeToConsole(handle, bytes);
  if (writeAll(reinterpret_cast<File::Handle>(handle), bytes)) return true;
  // A reader that has seen enough should end us quietly, with the status that a shell gives for SIGPIPE.
  constexpr UINT ofBrokenPipe = 141;
  const DWORD code = GetLastError();
  const bool readerHasGone = code == ERROR_NO_DATA || code == ERROR_BROKEN_PIPE || code == ERROR_PIPE_NOT_CONNECTED;
  if (readerHasGone) ExitProcess(ofBrokenPipe);
  return false;
}

// Both streams can be one handle.
void closeStream(Stream stream) {
  if (handleOf(Stream::output) != handleOf(Stream::errors)) CloseHandle(handleOf(stream));
}

bool isTerminal(Stream stream) { return EscapeMode(handleOf(stream)).isOn; }

std::optional<std::int64_t> terminalColumns(Stream stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(handleOf(stream), &screen) == FALSE) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

}  // namespace cuquery
