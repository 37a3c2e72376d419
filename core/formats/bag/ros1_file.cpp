#include "core/common/text.h"
#include "core/formats/bag/bytes.h"
#include "core/formats/bag/record_file.h"

namespace cairn::bag {
namespace {

constexpr std::string_view kRos1FirstLine = "#ROSBAG V2.0\n";
constexpr uint64_t kIndexEntryBytes = 12;
constexpr uint32_t kLongestHeaderBytes = 1U << 20;

enum class Ros1Op : uint8_t { kMessage = 2, kIndex = 4, kChunk = 5, kConnection = 7 };

/// A run of `name=value`, each with its length before it.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::optional<std::string_view> find(std::string_view name) const {
    for (Bytes rest(bytes_); rest.left() > 0;) {
      const std::string_view field = rest.counted();
      if (field.size() > name.size() && field[name.size()] == '=' && field.starts_with(name)) {
        return field.substr(name.size() + 1);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::string_view text(std::string_view name) const {
    const auto value = find(name);
    if (!value) throw Damage("a record lacks its field '{}'", name);
    return *value;
  }

  template <class Number>
  [[nodiscard]] Number number(std::string_view name) const {
    return Bytes(text(name)).number<Number>();
  }

 private:
  std::string_view bytes_;
};

struct Ros1Record {
  /// Valid until the window moves.
  Fields header;
  uint64_t data_at;
  uint32_t data_bytes;

  static Ros1Record at(Window& window, uint64_t at) {
    const auto header_bytes = Bytes(window.view(at, 4)).number<uint32_t>();
    if (header_bytes > kLongestHeaderBytes) throw Damage("a record's header has an impossible length");
    Bytes head(window.view(at + 4, header_bytes + 4));
    return {Fields(head.take(header_bytes)), at + 8 + header_bytes, head.number<uint32_t>()};
  }
};

class Ros1File final : public RecordFile {
 public:
  explicit Ros1File(const Path& path) : RecordFile(path, kRos1FirstLine.size()) {
    const std::string_view start = file_.view(0, std::min<uint64_t>(file_.size(), kRos1FirstLine.size() + 3));
    if (!start.starts_with(kRos1FirstLine)) {
      throw Error("a ROS bag of version {}; only 2.0 is read, which 'rosbag fix' converts to",
                  excerpt(start.substr(start.find(" V") + 2, 3)));
    }
    if (!Ros1Record::at(file_, kRos1FirstLine.size()).header.find("encryptor").value_or("").empty()) {
      throw Error("the bag is encrypted; run 'rosbag decrypt' on it first");
    }
  }

  bool readIndex() override {
    const Fields header = Ros1Record::at(file_, kRos1FirstLine.size()).header;
    const auto connections = header.number<uint32_t>("conn_count");
    auto at = header.number<uint64_t>("index_pos");
    if (at == 0) return false;
    while (at < file_.size() && channels_.size() < connections) at = readRecord(file_, at);
    for (auto& [id, channel] : channels_) channel.has_messages = true;
    closed_ = connections > 0 && channels_.size() == connections;
    return closed_;
  }

 private:
  uint64_t readRecord(Window& window, uint64_t at) override {
    const Ros1Record record = Ros1Record::at(window, at);
    const auto op = record.header.number<Ros1Op>("op");
    if (op == Ros1Op::kChunk) return readChunk(window, record);
    if (op == Ros1Op::kIndex) return endOfIndex(window, record);
    const uint64_t end = window.after(record.data_at, record.data_bytes);
    if (op == Ros1Op::kMessage) {
      Bytes time(record.header.text("time"));
      const int64_t whole_s = time.number<uint32_t>();
      readMessage(window, record.header.number<uint32_t>("conn"), whole_s * 1'000'000'000 + time.number<uint32_t>(),
                  record.data_at, record.data_bytes);
    } else if (op == Ros1Op::kConnection) {
      const auto id = record.header.number<uint32_t>("conn");
      const std::string topic(record.header.text("topic"));
      declare(id, topic, Fields(window.view(record.data_at, record.data_bytes)).text("type"), "ros1");
    }
    return end;
  }

  static bool beginsRecord(Window& window, uint64_t at) {
    return at == window.size() ||
           guarded([&] { return Ros1Record::at(window, at).header.find("op").has_value(); }).value_or(false);
  }

  // An index record states its length twice, and writers have got either wrong.
  static uint64_t endOfIndex(Window& window, const Ros1Record& record) {
    const uint64_t counted_end = record.data_at + kIndexEntryBytes * record.header.number<uint32_t>("count");
    const bool disagree = counted_end != record.data_at + record.data_bytes;
    return disagree && beginsRecord(window, counted_end) ? counted_end
                                                         : window.after(record.data_at, record.data_bytes);
  }

  // The fields of a header may come in any order, so its start is sought a little before its `op`.
  std::optional<uint64_t> nextChunk(uint64_t from) override {
    constexpr std::string_view kChunkOp("\4\0\0\0op=\5", 8);
    constexpr uint64_t kStretchBytes = 1U << 16;
    constexpr uint64_t kLongestChunkHeader = 64;
    for (uint64_t at = from + 1; at < file_.size();) {
      const size_t found = file_.view(at, std::min(kStretchBytes, file_.size() - at)).find(kChunkOp);
      at += found == std::string_view::npos ? kStretchBytes - kChunkOp.size() : found + 1;
      if (found == std::string_view::npos) continue;
      for (uint64_t start = at - 1; start > from && start + kLongestChunkHeader > at; --start) {
        const auto is_chunk = guarded([&] {
          if (Bytes(file_.view(start, 4)).number<uint32_t>() > kLongestChunkHeader) return false;
          const Fields header = Ros1Record::at(file_, start).header;
          return header.number<Ros1Op>("op") == Ros1Op::kChunk && header.find("compression") && header.find("size");
        });
        if (is_chunk.value_or(false)) return start;
      }
    }
    return std::nullopt;
  }

  uint64_t readChunk(const Window& window, const Ros1Record& record) {
    const std::string_view compression = record.header.text("compression");
    if (compression == "none") return record.data_at;
    if (compression != "bz2" && compression != "lz4") throw Damage("a chunk is packed as {}", excerpt(compression));
    return readPackedChunk(window, {record.data_at, record.data_bytes, record.header.number<uint32_t>("size")});
  }
};

}  // namespace

std::unique_ptr<Container> openRos1(const Path& path) { return std::make_unique<Ros1File>(path); }

}  // namespace cairn::bag
