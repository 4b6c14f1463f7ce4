#pragma once

#include <cstdint>
#include <map>
#include <memory>

namespace cuquery {

/// Room for one large image. All threads share one budget and wait for their turn, so that memory does not grow with
/// the number of cores. One image alone may exceed the budget.
class LargeBuffer {
 public:
  /// While one of these lives, a buffer's memory is kept for the next, which saves the kernel clearing fresh
  /// pages for each.
  class Reuse {
   public:
    Reuse();
    Reuse(const Reuse&) = delete;
    Reuse& operator=(const Reuse&) = delete;
    ~Reuse();
  };

  explicit LargeBuffer(std::uint64_t size);
  LargeBuffer(const LargeBuffer&) = delete;
  LargeBuffer& operator=(const LargeBuffer&) = delete;
  ~LargeBuffer();

  [[nodiscard]] char* data() const { return block_.mapped().get(); }

  /// Memory by its size.
  using Blocks = std::multimap<std::uint64_t, std::shared_ptr<char[]>>;

 private:
  Blocks::node_type block_;
};

}  // namespace cuquery
