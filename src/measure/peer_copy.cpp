#include <algorithm>
#include <random>

#include "fields/field_table.hpp"
#include "measure/patterns.hpp"
#include "measure/tests.hpp"

namespace cuquery {
namespace {

/// The data is made and checked on the GPUs. Through the host that would take far longer than the copies.
void verifyArrival(TestBed& receiver, std::uint64_t key, std::size_t bytes, const DeviceMemory& original) try {
  const OwnContext::Current current(receiver.context());
  Patterns patterns(receiver, "copy", key);
  patterns.checkCopy(receiver.peerBuffer(), bytes, original);
  patterns.verifyCopy();
} catch (const Error& error) {
  if (error.cause != Cause::wrongResult) throw;
  throw Error(error.status, error.cause, "a copy between the two GPUs changed its data",
              "An IOMMU or PCIe ACS may be dropping the copies. Try iommu=pt on the kernel's command line.");
}

}  // namespace

Value measurePeerCopy(TestBed& sender, TestBed& receiver, double leastSeconds) {
  const DeviceMemory& source = sender.peerBuffer();
  const DeviceMemory& destination = receiver.peerBuffer();
  const std::size_t largestCopy = std::min(source.size(), destination.size());

  const OwnContext::Current current(sender.context());
  if (sender.gpu().cuda().canAccess(receiver.gpu().cuda()) == Value(1)) {
    sender.context().enableAccessTo(receiver.context());
  }
  // A new key each time, so that an earlier copy cannot pass for this one.
  const std::uint64_t key = std::random_device()();
  Patterns patterns(sender, "copy", key);
  patterns.write(source);

  // Links differ a thousandfold, so the size of a copy grows with the work.
  std::size_t bytesCopied = 0;
  const auto copyMebibytes = [&](std::uint64_t count) {
    for (std::size_t left = count * mebibyte; left > 0;) {
      const std::size_t bytes = std::min(left, largestCopy);
      sender.context().startCopy(source, receiver.context(), destination, bytes);
      bytesCopied = std::max(bytesCopied, bytes);
      left -= bytes;
    }
  };
  const Pace mebibytes = paceOf(copyMebibytes, Timing::ofCopies(leastSeconds));
  verifyArrival(receiver, key, bytesCopied, source);
  return rateOf(mebibytes.best, mebibyte);
}

}  // namespace cuquery
