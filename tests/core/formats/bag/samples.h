#pragma once

#include "tests/core/formats/log_text.h"

// make_samples.py describes the drive that all samples hold.
namespace cairn::test {

inline Path sampleBag(const std::string& name) { return Path(CAIRN_SAMPLE_BAGS) / name; }
inline std::string sampleBytes(const std::string& name) { return orThrow(readFile(sampleBag(name), 1 << 20)); }

/// A row for each way of storing the whole drive.
inline void addEveryKindOfBag() {
  QTest::addColumn<QString>("name");
  for (const char* name : {"none.bag", "bz2.bag", "lz4.bag", "rosbags_lz4.bag", "unclosed.bag.active", "humble",
                           "humble/humble.db3", "humble/metadata.yaml", "packed_file", "jazzy", "jazzy/jazzy.mcap",
                           "packed_chunks", "lz4_chunks", "packed_messages", "by_topic"}) {
    QTest::newRow(name) << name;
  }
}

}  // namespace cairn::test
