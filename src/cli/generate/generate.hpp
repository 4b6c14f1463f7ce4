#pragma once

#include <string>
#include <string_view>

// The files that are written from the option tree and the field tables.
namespace cuquery {

inline constexpr std::string_view generatedNotice =
    "Generated from the source. To renew it: cmake --build build --target generate";

std::string bashCompletion();
std::string zshCompletion();
std::string fishCompletion();
std::string manPage();
std::string commandReference();
std::string fieldReference();
std::string jsonSchema();

/// Escapes what Markdown would take for markup.
std::string forMarkdownCell(std::string_view text);

}  // namespace cuquery
