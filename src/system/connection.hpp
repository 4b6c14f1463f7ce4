#pragma once

#include <chrono>
#include <span>
#include <string_view>
#include <utility>

#include "system/file.hpp"

namespace cuquery {

/// One end of a way for bytes in both directions, to another thread or process.
struct Connection {
  File incoming;
  File outgoing;

  /// If the other end has gone, nothing happens, and `receive` will tell.
  void send(std::string_view bytes) const;

  /// Waits for some bytes. Returns 0 once the other end has gone.
  std::size_t receive(char* buffer, std::size_t size) const;

  /// Whether reading would not wait.
  [[nodiscard]] bool hasInput() const;
};

/// Both ends of a new connection.
std::pair<Connection, Connection> connectedEnds();

/// Returns when one of them has input, or after this long.
void waitForInput(std::span<const Connection* const> connections, std::chrono::milliseconds longest);

}  // namespace cuquery
