#include "core/formats/bag/window.h"

#include <unistd.h>

#include <algorithm>

#include "core/formats/bag/bytes.h"
#include "core/formats/text/qt_text.h"
#include "core/formats/text/unpacker.h"

namespace cairn::bag {
namespace {

constexpr uint64_t kLeastReadAhead = 2048;
constexpr uint64_t kMostReadAhead = uint64_t{1} << 17;

}  // namespace

void checkPieceSize(uint64_t bytes) {
  if (bytes > kMostPieceBytes)
    throw Error("a message or chunk is larger than the limit of {} MB", kMostPieceBytes >> 20);
}

Window::Window(const Path& path) {
  openToRead(file_, path);
  size_ = static_cast<uint64_t>(file_.size());
}

void Window::show(std::string_view bytes) {
  shown_ = bytes;
  size_ = bytes.size();
}

uint64_t Window::after(uint64_t at, uint64_t count) const {
  if (at > size_ || count > size_ - at) throw Damage("a record reaches past the end");
  return at + count;
}

void Window::load(uint64_t at, uint64_t count) {
  std::ignore = after(at, count);
  checkPieceSize(count);
  // Between two pictures lie a few small records. One read should fetch those, and little of the next picture.
  if (at < start_ || at > reached_ + kLeastReadAhead) {
    usual_run_bytes_ = std::max(reached_ - run_start_, usual_run_bytes_ - usual_run_bytes_ / 64);
    usual_run_bytes_ = std::min(usual_run_bytes_, kMostReadAhead / 4);
    run_start_ = at;
  }
  const uint64_t read_ahead =
      std::clamp(std::max(usual_run_bytes_ + kLeastReadAhead / 4, at - run_start_), kLeastReadAhead, kMostReadAhead);
  const uint64_t wanted = std::min(std::max(count, read_ahead), size_ - at);
  shown_ = {};
  if (buffer_.size() < wanted) buffer_.resize(wanted);
  if (::pread(file_.handle(), buffer_.data(), wanted, static_cast<off_t>(at)) != static_cast<ssize_t>(wanted)) {
    throw Error("cannot read at byte {}", at);
  }
  start_ = at;
  shown_ = {buffer_.data(), wanted};
}

Unpacked unpackPiece(std::string_view packed, std::string& buffer) {
  const auto unpacker = Unpacker::forData(packed);
  if (!unpacker) throw Damage("packed data does not begin as it should");
  size_t filled = 0;
  for (;;) {
    if (filled == buffer.size()) buffer.resize(std::clamp(2 * filled, kLeastReadAhead, kMostPieceBytes + 1));
    std::span<char> room = std::span(buffer).subspan(filled);
    const size_t unread = packed.size();
    const Unpacker::State state = unpacker->unpack(packed, room);
    if (state == Unpacker::State::kDamaged) throw Damage("packed data is damaged");
    const bool stalled = packed.size() == unread && buffer.size() - room.size() == filled;
    filled = buffer.size() - room.size();
    checkPieceSize(filled);
    const bool whole = state == Unpacker::State::kEnded && packed.empty();
    if (whole || stalled) return {{buffer.data(), filled}, whole};
  }
}

}  // namespace cairn::bag
