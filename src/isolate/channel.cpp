#include "isolate/channel.hpp"

#include <array>
#include <cstdint>
#include <cstring>

namespace cuquery {
namespace {

/// Stands before each message.
using MessageSize = std::uint64_t;

}  // namespace

void Channel::send(std::string_view message) const {
  const MessageSize size = message.size();
  connection_.send(std::string(reinterpret_cast<const char*>(&size), sizeof size).append(message));
}

bool Channel::receive(const std::function<void(std::string_view)>& handle) {
  std::array<char, 64 << 10> buffer;  // Not cleared, which would touch all its pages.
  const std::size_t count = connection_.receive(buffer.data(), buffer.size());
  inbox_.append(buffer.data(), count);

  std::string_view rest = inbox_;
  while (rest.size() >= sizeof(MessageSize)) {
    MessageSize size = 0;
    std::memcpy(&size, rest.data(), sizeof size);
    if (rest.size() - sizeof size < size) break;
    handle(rest.substr(sizeof size, size));
    rest.remove_prefix(sizeof size + size);
  }
  inbox_.erase(0, inbox_.size() - rest.size());
  return count > 0;
}

}  // namespace cuquery
