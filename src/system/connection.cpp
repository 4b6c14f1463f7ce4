#include "system/connection.hpp"

#include "system/pipe.hpp"

namespace cuquery {

std::pair<Connection, Connection> connectedEnds() {
  Pipe there = openPipe();
  Pipe back = openPipe();
  return {Connection{std::move(back.reading), std::move(there.writing)},
          Connection{std::move(there.reading), std::move(back.writing)}};
}

}  // namespace cuquery
