#include "core/formats/text/unpacker.h"

#include <bzlib.h>
#include <lz4frame.h>
#include <zlib.h>
#include <zstd.h>

namespace cairn {
namespace {

// zlib and bzip2 name the members of their streams alike. Neither writes to its input.
template <class Stream, class Step>
int stepStream(Stream& stream, std::string_view& in, std::span<char>& out, const Step& step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = static_cast<unsigned>(in.size());
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = static_cast<unsigned>(out.size());
  const int status = step();
  in.remove_prefix(in.size() - stream.avail_in);
  out = out.last(stream.avail_out);
  return status;
}

class Gzip final : public Unpacker {
 public:
  Gzip() { inflateInit2(&stream_, MAX_WBITS + 16); }
  ~Gzip() override { inflateEnd(&stream_); }

  State unpack(std::string_view& in, std::span<char>& out) override {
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

  State unpack(std::string_view& in, std::span<char>& out) override {
    const int status = stepStream(stream_, in, out, [&] { return BZ2_bzDecompress(&stream_); });
    if (status != BZ_STREAM_END) return status == BZ_OK ? State::kGoingOn : State::kDamaged;
    BZ2_bzDecompressEnd(&stream_);
    BZ2_bzDecompressInit(&stream_, 0, 0);
    return State::kEnded;
  }

 private:
  bz_stream stream_{};
};

class Zstd final : public Unpacker {
 public:
  ~Zstd() override { ZSTD_freeDCtx(context_); }

  State unpack(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t status = ZSTD_decompressStream(context_, &to, &from);
    if (ZSTD_isError(status) != 0) return State::kDamaged;
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return status == 0 ? State::kEnded : State::kGoingOn;
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

class Lz4 final : public Unpacker {
 public:
  Lz4() { LZ4F_createDecompressionContext(&context_, LZ4F_VERSION); }
  ~Lz4() override { LZ4F_freeDecompressionContext(context_); }

  State unpack(std::string_view& in, std::span<char>& out) override {
    size_t taken = in.size();
    size_t made = out.size();
    const size_t status = LZ4F_decompress(context_, out.data(), &made, in.data(), &taken, nullptr);
    if (LZ4F_isError(status) != 0) return State::kDamaged;
    in.remove_prefix(taken);
    out = out.subspan(made);
    return status == 0 ? State::kEnded : State::kGoingOn;
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

}  // namespace

bool isZstd(std::string_view start) { return start.starts_with("\x28\xb5\x2f\xfd"); }

std::unique_ptr<Unpacker> Unpacker::forData(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  if (start.starts_with("BZh")) return std::make_unique<Bzip2>();
  if (start.starts_with("\x04\x22\x4d\x18")) return std::make_unique<Lz4>();
  if (isZstd(start)) return std::make_unique<Zstd>();
  return nullptr;
}

}  // namespace cairn
