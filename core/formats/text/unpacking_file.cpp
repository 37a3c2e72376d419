#include "core/formats/text/unpacking_file.h"

#include <algorithm>

namespace cairn {
namespace {

constexpr size_t kInputBytes = size_t{1} << 16;
// Real logs pack 3 to 30 times. Far more, past a harmless size, is a file made to exhaust its reader.
constexpr size_t kHighestRatio = 500;
constexpr size_t kHarmlessBytes = size_t{64} << 20;

}  // namespace

UnpackingFile::UnpackingFile(const Path& path, size_t limit_bytes)
    : path_(path), limit_bytes_(limit_bytes), input_(kInputBytes) {
  orThrow(checkReadable(path));
  file_.open(path, std::ios::binary);
  std::error_code unknown;
  if (const size_t size = std::filesystem::file_size(path, unknown); !unknown) file_bytes_ = size;
  if (file_bytes_ > limit_bytes_) throw Error("{}: larger than the limit of {} GB", path_.string(), limit_bytes_ >> 30);
  pending_ = {input_.data(), fetch(input_)};
  unpacker_ = Unpacker::forData(pending_);
}

size_t UnpackingFile::fetch(std::span<char> room) {
  file_.read(room.data(), std::ssize(room));
  if (file_.bad()) throw Error("{}: cannot read past byte {}", path_.string(), bytes_in_);
  bytes_in_ += static_cast<size_t>(file_.gcount());
  return static_cast<size_t>(file_.gcount());
}

size_t UnpackingFile::copy(std::span<char> room) {
  const size_t copied = pending_.copy(room.data(), room.size());
  pending_.remove_prefix(copied);
  return copied + fetch(room.subspan(copied));
}

size_t UnpackingFile::unpack(std::span<char> room) {
  std::span<char> left = room;
  while (!left.empty()) {
    if (pending_.empty()) pending_ = {input_.data(), fetch(input_)};
    const bool starved = pending_.empty();
    if (starved && !within_stream_) break;
    const size_t before = left.size();
    const Unpacker::State state = unpacker_->unpack(pending_, left);
    if (state == Unpacker::State::kDamaged) {
      throw Error("{}: the packed data is damaged near byte {}", path_.string(), bytes_in_ - pending_.size());
    }
    within_stream_ = state == Unpacker::State::kGoingOn;
    cut_short_ = starved && within_stream_ && left.size() == before;
    if (cut_short_) break;
  }
  return room.size() - left.size();
}

size_t UnpackingFile::read(std::span<char> room) {
  const size_t count = isPacked() ? unpack(room) : copy(room);
  bytes_out_ += count;
  if (bytes_out_ > limit_bytes_ || (bytes_out_ > kHarmlessBytes && bytes_out_ > kHighestRatio * bytes_in_)) {
    throw Error("{}: unpacks to more than the limit of {} GB, or of {} times its size", path_.string(),
                limit_bytes_ >> 30, kHighestRatio);
  }
  return count;
}

double UnpackingFile::expectedBytes() const {
  const auto used = static_cast<double>(std::max<size_t>(bytes_in_ - pending_.size(), 1));
  return static_cast<double>(bytes_out_) * std::max(1.0, static_cast<double>(file_bytes_) / used);
}

Path withoutPackedEnding(Path path) {
  const std::string ending = endingOf(path);
  const bool packed = ending == "gz" || ending == "bz2" || ending == "zst" || ending == "zstd" || ending == "lz4";
  return packed ? path.replace_extension() : path;
}

}  // namespace cairn
