#include "binary/demangle.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "binary/limits.hpp"
#include "system/demangler.hpp"
#include "system/per_thread.hpp"

namespace cuquery {
namespace {

/// The namespaces and the function's name, which lead a mangled name in plain text.
std::string leadingNames(std::string_view name) {
  std::string_view rest = name;
  std::string names;
  if (!consume(rest, "_ZN")) consume(rest, "_Z");
  for (;;) {
    const std::size_t digits = std::min(rest.find_first_not_of("0123456789"), rest.size());
    const auto length = parseNatural(rest.substr(0, digits));
    if (!length || *length > std::ssize(rest.substr(digits))) break;
    names.append(names.empty() ? "" : "::").append(rest.substr(digits, static_cast<std::size_t>(*length)));
    rest.remove_prefix(digits + static_cast<std::size_t>(*length));
  }
  return names.empty() ? std::string(name) : names + "<…>";
}

std::string_view withoutSignature(std::string_view name) {
  consume(name, "void ");
  if (!name.ends_with(')')) return name;
  int depth = 0;
  for (std::size_t i = name.size(); i-- > 0;) {
    depth += name[i] == ')' ? 1 : name[i] == '(' ? -1 : 0;
    if (depth == 0) return name.substr(0, i);
  }
  return name;
}

std::string upToDepth(std::string_view name, int deepest) {
  std::string result;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '>' && depth > 0) --depth;
    if (depth <= deepest) result += letter;
    if (letter == '<' && depth++ == deepest) result += "…";
  }
  return result;
}

std::optional<std::string> demangle(const std::string& name) { return demangleUpTo(longestDemangledName, name); }

std::string shorten(const std::string& name) {
  constexpr std::size_t comfortable = 120;
  const std::optional<std::string> full = demangle(name);
  if (!full) return leadingNames(name);
  std::string result(withoutSignature(*full));
  for (int depth = 2; depth >= 1 && result.size() > comfortable; --depth) result = upToDepth(result, depth);
  return result;
}

/// A module repeats its names for each target, so recent results are kept, up to a bound.
template <auto Convert>
auto recalled(const std::string& name) {
  constexpr std::size_t mostBytes = 1 << 20;
  static const PerThread<std::unordered_map<std::string, decltype(Convert(name))>> results;
  auto& recent = results.own();
  thread_local std::size_t bytes = 0;
  if (const auto known = recent.find(name); known != recent.end()) return known->second;
  auto result = Convert(name);
  if (bytes > mostBytes) {
    recent.clear();
    bytes = 0;
  }
  bytes += name.size() + std::optional<std::string>(result).value_or("").size();
  return recent[name] = std::move(result);
}

}  // namespace

std::optional<std::string> demangled(const std::string& name) {
  return name.starts_with("_Z") ? recalled<demangle>(name) : name;
}

std::string shortKernelName(const std::string& name) { return name.starts_with("_Z") ? recalled<shorten>(name) : name; }

}  // namespace cuquery
