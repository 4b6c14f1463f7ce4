#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "diagnose/diagnosis.hpp"
#include "fields/field_table.hpp"

namespace cuquery {
namespace {

bool isWordLetter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

/// Only where it stands apart from other letters, so that a host called "cuda" leaves "libcuda" alone.
void replaceWord(std::string& text, std::string_view word, std::string_view replacement) {
  if (word.size() < 2) return;
  for (std::size_t place = text.find(word); place != std::string::npos; place = text.find(word, place + 1)) {
    const std::size_t end = place + word.size();
    if ((place > 0 && isWordLetter(text[place - 1])) || (end < text.size() && isWordLetter(text[end]))) continue;
    text.replace(place, word.size(), replacement);
    place += replacement.size() - 1;
  }
}

/// Replaces the run of letters that follows each `prefix`, as far as they belong.
void hideAfter(std::string& text, std::string_view prefix, bool (*belongs)(char), std::string_view replacement) {
  for (std::size_t place = lowered(text).find(prefix); place != std::string::npos;
       place = lowered(text).find(prefix, place + 1)) {
    const auto first = text.begin() + static_cast<std::ptrdiff_t>(place + prefix.size());
    const auto last = std::find_if_not(first, text.end(), belongs);
    if (first != last) text.replace(first, last, replacement);
  }
}

bool isOfUserName(char letter) { return letter != '/' && letter != ' '; }

/// On Windows it may hold spaces.
bool isOfProfileName(char letter) { return letter != '/' && letter != '\\' && letter != '\''; }

bool isUuidLetter(char letter) { return std::isxdigit(static_cast<unsigned char>(letter)) != 0 || letter == '-'; }

/// Eight hexadecimal digits or more, unless they are just a number, such as a count of errors.
bool looksLikeUuid(std::string_view word) {
  constexpr std::size_t firstGroup = 8;
  return word.size() >= firstGroup && word.find('-') >= firstGroup && !std::ranges::all_of(word, isDigit);
}

/// A UUID without its prefix is a common mistake in CUDA_VISIBLE_DEVICES.
std::string withoutBareUuids(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, isUuidLetter) - text.begin());
    const std::string_view word = text.substr(0, std::max<std::size_t>(length, 1));
    result += looksLikeUuid(word) && !result.ends_with("0x") ? "<uuid>" : word;
    text.remove_prefix(word.size());
  }
  return result;
}

}  // namespace

std::string redacted(std::string text, const Evidence& evidence) {
  std::string home = evidence.system.home;
  replaceWord(text, home, "~");
  std::ranges::replace(home, '/', '\\');
  replaceWord(text, home, "~");
  hideAfter(text, "/home/", isOfUserName, "<user>");
  for (const char* profiles : {":/users/", ":\\users\\"}) hideAfter(text, profiles, isOfProfileName, "<user>");
  const std::string host = evidence.machine.host.get<std::string>(field::hostname).value_or("");
  replaceWord(text, host, "<host>");
  replaceWord(text, host.substr(0, host.find('.')), "<host>");
  hideAfter(text, "gpu-", isUuidLetter, "<uuid>");
  hideAfter(text, "mig-", isUuidLetter, "<uuid>");
  return withoutBareUuids(text);
}

std::string describeVariable(const std::string& name, const std::string& value) {
  constexpr std::string_view harmless[] = {"CUDA_VISIBLE_DEVICES",
                                           "CUDA_DEVICE_ORDER",
                                           "CUDA_HOME",
                                           "CUDA_PATH",
                                           "CUDA_VERSION",
                                           "CUDA_MODULE_LOADING",
                                           "CUDA_LAUNCH_BLOCKING",
                                           "CUDA_FORCE_PTX_JIT",
                                           "CUDA_DISABLE_PTX_JIT",
                                           "CUDA_CACHE_DISABLE",
                                           "CUDA_MPS_PIPE_DIRECTORY",
                                           "NVIDIA_VISIBLE_DEVICES",
                                           "NVIDIA_DRIVER_CAPABILITIES"};
  const bool shown = std::ranges::find(harmless, name) != std::end(harmless);
  return shown ? fmt::format("{}='{}'", name, value) : fmt::format("{} is set", name);
}

}  // namespace cuquery
