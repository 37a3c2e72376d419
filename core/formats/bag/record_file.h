#pragma once

#include <optional>

#include "core/formats/bag/container.h"
#include "core/formats/bag/window.h"

namespace cairn::bag {

/// What ROS 1 bags and MCAP share: a run of records, some of which are chunks that hold further records.
/// A chunk that is not packed needs no care: its records simply follow its header.
class RecordFile : public Container {
 public:
  std::string fetch(const Location& place) final;

 protected:
  static constexpr uint64_t kLastRecord = std::numeric_limits<uint64_t>::max();

  struct Chunk {
    uint64_t at = 0;
    uint64_t packed_bytes = 0;
    uint64_t unpacked_bytes = 0;
    /// Zero if there is none.
    uint32_t crc = 0;
  };

  RecordFile(const Path& path, uint64_t first_record) : file_(path), first_record_(first_record) {}

  /// Returns where the next record begins, or kLastRecord.
  virtual uint64_t readRecord(Window& window, uint64_t at) = 0;
  /// Where the first chunk after a damaged record begins, if one can be found.
  virtual std::optional<uint64_t> nextChunk(uint64_t /*from*/) { return std::nullopt; }
  void readMessage(Window& window, int64_t channel, int64_t arrival_ns, uint64_t at, uint64_t bytes);
  /// Returns where it ends.
  uint64_t readPackedChunk(const Window& around, const Chunk& chunk);

  Window file_;
  /// Whether the recorder finished the file.
  bool closed_ = false;

 private:
  void walk(const Visit& visit, const Progress& progress) final;
  Unpacked unpack(uint64_t at, uint64_t bytes);

  uint64_t first_record_;
  const Visit* visit_ = nullptr;
  std::string buffer_;
  Unpacked unpacked_;
  Location unpacked_from_;
  uint64_t unpacked_total_ = 0;
  size_t damaged_chunks_ = 0;
  size_t strays_ = 0;
};

}  // namespace cairn::bag
