#include "tests/fuzz/targets.h"
#include "tests/support/testing.h"

namespace cairn::fuzz {

/// Replays the fuzzers' seeds, whose names begin with "good", and all that the fuzzers have found.
class ReplayTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void seedsAreReadAndFindingsAreRefused() {
    const test::Scratch scratch;
    size_t count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(CAIRN_FUZZ_INPUTS)) {
      if (!entry.is_regular_file()) continue;
      const Path& path = entry.path();
      const bool accepted =
          feed(path.parent_path().filename().string(), orThrow(readFile(path, 1 << 22)), scratch.path());
      QVERIFY2(accepted == path.filename().string().starts_with("good"), path.c_str());
      ++count;
    }
    QVERIFY(count > 20);
  }
};

const test::Registration<ReplayTest> kReplayTest;

}  // namespace cairn::fuzz

#include "replay_test.moc"
