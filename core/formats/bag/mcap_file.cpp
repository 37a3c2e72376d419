#include "core/common/text.h"
#include "core/formats/bag/bytes.h"
#include "core/formats/bag/record_file.h"

namespace cairn::bag {
namespace {

enum class McapOp : uint8_t {
  kNone = 0,
  kFooter = 2,
  kSchema = 3,
  kChannel = 4,
  kMessage = 5,
  kChunk = 6,
  kStatistics = 11,
  kDataEnd = 15
};

// The opcode and the length.
constexpr uint64_t kMcapLeadBytes = 9;
constexpr uint64_t kFooterBytes = kMcapLeadBytes + 20;
// The channel, the sequence number and two times.
constexpr uint64_t kMessageHeadBytes = 22;
// Two times, the size when unpacked, the checksum and the length of the compression's name.
constexpr uint64_t kChunkHeadBytes = 32;
// Five counts and two times, before the count of each channel.
constexpr uint64_t kStatisticsHeadBytes = 42;
constexpr size_t kLongestTypeBytes = 200;

class McapFile final : public RecordFile {
 public:
  explicit McapFile(const Path& path) : RecordFile(path, kMcapMagic.size()) {}

  bool readIndex() override {
    const uint64_t tail_bytes = kFooterBytes + kMcapMagic.size();
    if (file_.size() < tail_bytes) return false;
    const std::string_view tail = file_.view(file_.size() - tail_bytes, tail_bytes);
    closed_ = tail.ends_with(kMcapMagic);
    auto at = Bytes(tail.substr(kMcapLeadBytes)).number<uint64_t>();
    if (!closed_ || at == 0) return false;
    while (at < file_.size()) at = readRecord(file_, at);
    if (counts_.empty()) return false;
    for (auto& [id, channel] : channels_) channel.has_messages = counts_[id] > 0;
    return !channels_.empty();
  }

 private:
  uint64_t readRecord(Window& window, uint64_t at) override {
    Bytes lead(window.view(at, kMcapLeadBytes));
    const auto op = lead.number<McapOp>();
    const auto bytes = lead.number<uint64_t>();
    at += kMcapLeadBytes;
    if (op == McapOp::kNone) throw Damage("a record has no opcode");
    if (op == McapOp::kChunk) return readChunk(window, at);
    if (op == McapOp::kFooter || op == McapOp::kDataEnd) return kLastRecord;
    const uint64_t end = window.after(at, bytes);
    if (op == McapOp::kMessage) {
      Bytes head(window.view(at, std::min(bytes, kMessageHeadBytes)));
      const auto channel = head.number<uint16_t>();
      head.take(4);
      const auto arrival_ns = head.number<int64_t>();
      head.take(8);
      readMessage(window, channel, arrival_ns, at + kMessageHeadBytes, bytes - kMessageHeadBytes);
    }
    if (op == McapOp::kSchema) readSchema(Bytes(window.view(at, bytes)));
    if (op == McapOp::kChannel) readChannel(Bytes(window.view(at, bytes)));
    if (op == McapOp::kStatistics) readStatistics(Bytes(window.view(at, bytes)));
    return end;
  }

  void readSchema(Bytes content) {
    const auto id = content.number<uint16_t>();
    types_[id] = content.counted().substr(0, kLongestTypeBytes);
  }

  void readChannel(Bytes content) {
    const auto id = content.number<uint16_t>();
    const std::string& type = types_[content.number<uint16_t>()];
    const std::string_view topic = content.counted();
    declare(id, topic, type, content.counted());
  }

  void readStatistics(Bytes content) {
    content.take(kStatisticsHeadBytes);
    for (Bytes counts(content.counted()); counts.left() > 0;) {
      const auto channel = counts.number<uint16_t>();
      counts_[channel] = counts.number<uint64_t>();
    }
  }

  uint64_t readChunk(Window& window, uint64_t at) {
    Bytes head(window.view(at, kChunkHeadBytes));
    head.take(16);
    Chunk chunk{.unpacked_bytes = head.number<uint64_t>(), .crc = head.number<uint32_t>()};
    const uint64_t name_bytes = head.number<uint32_t>();
    if (name_bytes > kLongestTypeBytes) throw Damage("a chunk's compression has an impossible name");
    Bytes rest(window.view(at + kChunkHeadBytes, name_bytes + 8));
    const std::string_view compression = rest.take(name_bytes);
    chunk.packed_bytes = rest.number<uint64_t>();
    chunk.at = at + kChunkHeadBytes + name_bytes + 8;
    if (compression.empty()) return chunk.at;
    if (compression != "zstd" && compression != "lz4") throw Damage("a chunk is packed as {}", excerpt(compression));
    return readPackedChunk(window, chunk);
  }

  std::map<uint16_t, std::string> types_;
  std::map<int64_t, uint64_t> counts_;
};

}  // namespace

std::unique_ptr<Container> openMcap(const Path& path) { return std::make_unique<McapFile>(path); }

}  // namespace cairn::bag
