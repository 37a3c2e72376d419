#include "core/formats/bag/record_file.h"

#include <zlib.h>

#include "core/formats/bag/bytes.h"

namespace cairn::bag {
namespace {

constexpr uint64_t kBytesBetweenReports = uint64_t{1} << 18;
// Dark pictures pack very well, so the ratio is far above that for text.
constexpr uint64_t kHighestChunkRatio = 2000;

uint32_t crcOf(std::string_view bytes) {
  return static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

void RecordFile::walk(const Visit& visit, const Progress& progress) {
  visit_ = &visit;
  unpacked_total_ = damaged_chunks_ = strays_ = 0;
  for (uint64_t at = first_record_, next_report = 0;;) {
    try {
      for (; at < file_.size(); at = readRecord(file_, at)) {
        if (at < next_report) continue;
        progress.report(static_cast<double>(at) / static_cast<double>(file_.size()));
        next_report = at + kBytesBetweenReports;
      }
      if (!closed_) notes_.emplace_back("the bag was never closed or its index is odd; all that it holds is loaded");
      break;
    } catch (const Damage& damage) {
      const auto next = nextChunk(at);
      if (!next) {
        notes_.push_back(fmt::format("the bag is {} at byte {} of {} ({}); what comes before is loaded",
                                     closed_ ? "damaged" : "cut short", at, file_.size(), damage.what()));
        break;
      }
      if (++damaged_chunks_ == 1) {
        notes_.push_back(
            fmt::format("the bag is damaged at byte {} ({}); the {} bytes up to its next chunk are left out", at,
                        damage.what(), *next - at));
      }
      at = *next;
    }
  }
  if (damaged_chunks_ > 1) notes_.push_back(fmt::format("{} chunks are damaged in all", damaged_chunks_));
  if (strays_ > 0) notes_.push_back(fmt::format("{} messages belong to no topic, and are left out", strays_));
}

void RecordFile::readMessage(Window& window, int64_t channel, int64_t arrival_ns, uint64_t at, uint64_t bytes) {
  // While the index is read, a message shows that it is none.
  if (visit_ == nullptr) throw Damage("a message lies in the index");
  const auto found = channels_.find(channel);
  if (found == channels_.end()) {
    ++strays_;
    return;
  }
  Channel& known = found->second;
  known.has_messages = true;
  if (known.wanted_bytes == 0) return;
  Location place = &window == &file_ ? Location() : unpacked_from_;
  place.at = at;
  place.bytes = bytes;
  place.encoding = known.encoding;
  (*visit_)({&known, secondsOf(arrival_ns), window.view(at, std::min(bytes, known.wanted_bytes)), place});
}

Unpacked RecordFile::unpack(uint64_t at, uint64_t bytes) {
  if (unpacked_from_.chunk_at != at) {
    unpacked_from_ = {};
    unpacked_ = unpackPiece(file_.view(at, bytes), buffer_);
    unpacked_from_ = {.chunk_at = at, .chunk_bytes = bytes};
  }
  return unpacked_;
}

uint64_t RecordFile::readPackedChunk(const Window& around, const Chunk& chunk) {
  if (&around != &file_ || visit_ == nullptr) throw Damage("a chunk lies where none belongs");
  checkPieceSize(chunk.unpacked_bytes);
  // A recorder that was stopped had not yet filled in the length, or not written all that it states.
  const uint64_t left = file_.size() - chunk.at;
  const bool unfinished = chunk.packed_bytes == 0 || chunk.packed_bytes > left;
  if (unfinished && closed_) throw Damage("a chunk has an impossible length");
  const uint64_t bytes = unfinished ? std::min(left, kMostPieceBytes / 8) : chunk.packed_bytes;
  try {
    const Unpacked records = unpack(chunk.at, bytes);
    unpacked_total_ += records.bytes.size();
    if (unpacked_total_ > kMostPieceBytes + kHighestChunkRatio * (chunk.at + bytes)) {
      throw Error("unpacks to more than the limit of {} times its size", kHighestChunkRatio);
    }
    if (records.whole && chunk.crc != 0 && chunk.crc != crcOf(records.bytes)) throw Damage("its checksum is wrong");
    Window inside;
    inside.show(records.bytes);
    for (uint64_t at = 0; at < inside.size();) at = readRecord(inside, at);
    if (!records.whole) throw Damage("its packed data ends early");
  } catch (const Damage& damage) {
    if (unfinished) throw Damage("its last chunk is unfinished");
    if (++damaged_chunks_ == 1) {
      notes_.push_back(fmt::format("the chunk at byte {} is damaged ({}), and is left out", chunk.at, damage.what()));
    }
  }
  return chunk.at + bytes;
}

std::string RecordFile::fetch(const Location& place) {
  if (place.chunk_at == 0) return std::string(file_.view(place.at, place.bytes));
  Bytes records(unpack(place.chunk_at, place.chunk_bytes).bytes);
  records.take(place.at);
  return std::string(records.take(place.bytes));
}

}  // namespace cairn::bag
