#include "binary/folder.hpp"

#include <fmt/format.h>

#include "binary/zip.hpp"
#include "system/paths.hpp"

namespace cuquery {
namespace {

/// Damage is left for the reader of the wheel's binaries to report, and the members before it still count.
void forEachSoundMember(const Bytes& wheel, const std::function<void(const ZipMember&)>& visit) try {
  forEachZipMember(wheel, visit);
} catch (const Error&) {
  return;
}

std::optional<std::string> textOf(const ZipMember& member) try { return member.unpack().text(); } catch (const Error&) {
  return std::nullopt;
}

}  // namespace

bool DiskFolder::has(const std::string& path) { return kindOf(path) != FileKind::absent || isLink(path); }

bool WheelFolder::has(const std::string& path) {
  if (!members_) list();
  return members_->contains(path);
}

Bytes WheelFolder::read(const std::string& path) {
  if (!metadata_) unpackMetadata();
  const auto member = metadata_->find(path);
  if (member == metadata_->end()) throw Error(Status::badInput, fmt::format("cannot unpack {}", path));
  return Bytes(member->second);
}

void WheelFolder::list() {
  members_.emplace();
  forEachSoundMember(wheel_, [&](const ZipMember& member) { members_->insert(path_ + '/' + member.name); });
}

/// All in one pass, since members can only be reached in order.
void WheelFolder::unpackMetadata() {
  metadata_.emplace();
  forEachSoundMember(wheel_, [&](const ZipMember& member) {
    const std::string path = path_ + '/' + member.name;
    if (!path.ends_with(".json") || !has(path.substr(0, path.rfind('.')) + ".cubin")) return;
    if (auto text = textOf(member)) metadata_->emplace(path, std::move(*text));
  });
}

}  // namespace cuquery
