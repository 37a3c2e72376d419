#include "core/formats/unpacking_file.h"

#include <bzlib.h>
#include <zlib.h>

#include <algorithm>

namespace cairn {

/// Moves bytes from the front of `in` to the front of `out`, and shortens both.
class Unpacker {
 public:
  enum class State { kGoingOn, kEnded, kDamaged };

  Unpacker() = default;
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  virtual ~Unpacker() = default;

  virtual State unpack(std::span<char>& in, std::span<char>& out) = 0;
};

namespace {

constexpr size_t kInputBytes = size_t{1} << 17;
constexpr size_t kMostUnpackedBytes = size_t{8} << 30;
// Real logs pack 3 to 30 times. Far more, past a harmless size, is a file made to exhaust its reader.
constexpr size_t kHighestRatio = 500;
constexpr size_t kHarmlessBytes = size_t{64} << 20;

class Plain final : public Unpacker {
 public:
  State unpack(std::span<char>& in, std::span<char>& out) override {
    const size_t count = std::min(in.size(), out.size());
    std::copy_n(in.begin(), count, out.begin());
    in = in.subspan(count);
    out = out.subspan(count);
    return State::kEnded;
  }
};

// zlib and bzip2 name the members of their streams alike.
template <class Stream, class Step>
int stepStream(Stream& stream, std::span<char>& in, std::span<char>& out, const Step& step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(in.data());
  stream.avail_in = static_cast<unsigned>(in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = static_cast<unsigned>(out.size());
  const int status = step();
  in = in.last(stream.avail_in);
  out = out.last(stream.avail_out);
  return status;
}

class Gzip final : public Unpacker {
 public:
  Gzip() { inflateInit2(&stream_, MAX_WBITS + 16); }
  ~Gzip() override { inflateEnd(&stream_); }

  State unpack(std::span<char>& in, std::span<char>& out) override {
    const int status = stepStream(stream_, in, out, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    if (status != Z_STREAM_END) return status == Z_OK || status == Z_BUF_ERROR ? State::kGoingOn : State::kDamaged;
    inflateReset(&stream_);
    return State::kEnded;
  }

 private:
  z_stream stream_{};
};

class Bzip2 final : public Unpacker {
 public:
  Bzip2() { BZ2_bzDecompressInit(&stream_, 0, 0); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

  State unpack(std::span<char>& in, std::span<char>& out) override {
    const int status = stepStream(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    if (status != BZ_STREAM_END) return status == BZ_OK ? State::kGoingOn : State::kDamaged;
    BZ2_bzDecompressEnd(&stream_);
    BZ2_bzDecompressInit(&stream_, 0, 0);
    return State::kEnded;
  }

 private:
  bz_stream stream_{};
};

std::unique_ptr<Unpacker> unpackerFor(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  if (start.starts_with("BZh")) return std::make_unique<Bzip2>();
  return std::make_unique<Plain>();
}

}  // namespace

UnpackingFile::UnpackingFile(const Path& path) : path_(path), input_(kInputBytes) {
  orThrow(checkReadable(path));
  file_.open(path, std::ios::binary);
  std::error_code unknown;
  if (const size_t size = std::filesystem::file_size(path, unknown); !unknown) file_bytes_ = size;
  if (file_bytes_ > kMostUnpackedBytes) {
    throw Error("{}: larger than the limit of {} GB", path_.string(), kMostUnpackedBytes >> 30);
  }
  refill();
  unpacker_ = unpackerFor({pending_.data(), pending_.size()});
}

UnpackingFile::~UnpackingFile() = default;

bool UnpackingFile::refill() {
  file_.read(input_.data(), std::ssize(input_));
  if (file_.bad()) throw Error("{}: cannot read past byte {}", path_.string(), bytes_in_);
  pending_ = std::span(input_).first(static_cast<size_t>(file_.gcount()));
  bytes_in_ += pending_.size();
  return !pending_.empty();
}

size_t UnpackingFile::read(std::span<char> room) {
  std::span<char> left = room;
  while (!left.empty()) {
    const bool starved = pending_.empty() && !refill();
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
  bytes_out_ += room.size() - left.size();
  checkLimits();
  return room.size() - left.size();
}

void UnpackingFile::checkLimits() const {
  if (bytes_out_ > kMostUnpackedBytes || (bytes_out_ > kHarmlessBytes && bytes_out_ > kHighestRatio * bytes_in_)) {
    throw Error("{}: unpacks to more than the limit of {} GB, or of {} times its size", path_.string(),
                kMostUnpackedBytes >> 30, kHighestRatio);
  }
}

double UnpackingFile::expectedBytes() const {
  const auto used = static_cast<double>(std::max<size_t>(bytes_in_ - pending_.size(), 1));
  return static_cast<double>(bytes_out_) * std::max(1.0, static_cast<double>(file_bytes_) / used);
}

}  // namespace cairn
