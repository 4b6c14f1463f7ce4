#include "output/graphics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cuquery {

std::string barOf(double share, int width) {
  std::string bar;
  const long filled = std::lround(share * width);
  for (int cell = 0; cell < width; ++cell) bar += cell < filled ? "█" : "·";
  return bar;
}

std::string chartOf(const Integers& values, std::size_t width) {
  constexpr std::string_view levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::size_t cells = std::min(width, values.size());
  const double greatest = values.empty() ? 1 : std::max(1.0, static_cast<double>(std::ranges::max(values)));
  // The bars span the range of the values, but at least a tenth of their size, so that noise stays flat.
  const double least = values.empty() ? 0 : std::min(0.9 * greatest, static_cast<double>(std::ranges::min(values)));
  std::string chart;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t first = cell * values.size() / cells;
    const auto part = std::span(values).subspan(first, (cell + 1) * values.size() / cells - first);
    const double mean = std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
    const auto top = std::ssize(levels) - 1;
    chart += levels[std::clamp<std::ptrdiff_t>(std::lround((mean - least) / (greatest - least) * top), 0, top)];
  }
  return chart;
}

}  // namespace cuquery
