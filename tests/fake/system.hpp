#pragma once

#include <cstddef>
#include <string_view>

// What the fakes need of the operating system.
namespace fake {

/// As a driver does when it follows a bad pointer.
void crash();

/// In one write, so that the lines of several threads and processes do not mix.
void appendTo(const char* path, std::string_view line);

/// Pages that are never touched cost nothing. Null if there is no room.
void* reserve(std::size_t size);
void giveBack(void* memory, std::size_t size);

}  // namespace fake
