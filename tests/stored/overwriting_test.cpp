#include <QRegularExpression>

#include "core/common/write_guard.h"
#include "core/formats/text/qt_text.h"
#include "tests/support/testing.h"

namespace cairn {

/// On a copy of the stored files, since those are what a user has.
class OverwritingTest : public QObject {
  Q_OBJECT

  std::optional<test::Scratch> scratch_;

  [[nodiscard]] std::string at(const char* name) const { return scratch_->path(name); }

  void checkSpares(const char* name, const std::vector<std::string>& words) const {
    const std::string before = scratch_->read(name);
    const test::Outcome outcome = test::runProgram("cairn-cli", words);
    QVERIFY2(outcome.exit_code > 0 && scratch_->read(name) == before, name);
    CAIRN_CONTAINS(toQt(outcome.err), QRegularExpression("would (also )?(replace|overwrite)"));
  }

 private Q_SLOTS:
  void init() {
    std::filesystem::copy(CAIRN_STORED, scratch_.emplace().path(), std::filesystem::copy_options::recursive);
  }

  void noCommandReplacesWhatItRead() {
    std::filesystem::create_hard_link(at("recording/ranges.csv"), at("hard.csv"));
    std::filesystem::create_symlink(at("recording/ranges.rig.json"), at("soft.csv"));
    for (const char* out : {"recording/ranges.csv", "hard.csv", "soft.csv", "drive/../recording/ranges.rig.json"})
      checkSpares(out, {"range", "select", at("recording"), "--out", at(out)});
    for (const char* out : {"drive/ranges.csv", "plan.png", "fused.route"})
      checkSpares(out, {"plan", "marks", at("everything.cairn"), "--out", at(out)});
    checkSpares("drive/panorama-0010.jpg",
                {"omni", "train", at("drive/poses.csv"), "--out", at("drive/panorama-0010.jpg")});
  }

  void noCommandReplacesWhatWasNotNamed() {
    scratch_->write("floor.png", "a photograph");
    checkSpares("floor.png", {"plan", "draw", at("drive"), "--out", at("floor.yaml")});
    scratch_->write("floor.yaml", "image: groundfloor.png\n");
    checkSpares("floor.png", {"plan", "draw", at("drive"), "--out", at("floor.yaml")});
    scratch_->write("mine.rig.json", "my layout");
    checkSpares("mine.rig.json", {"convert", at("drive"), "--out", at("mine.csv")});
  }

  void aCommandCanBeRunAgain() {
    for (int time = 0; time < 2; ++time) {
      QCOMPARE(test::runProgram("cairn-cli", {"plan", "draw", at("drive"), "--out", at("new plan.yaml")}).exit_code, 0);
      QCOMPARE(test::runProgram("cairn-cli", {"convert", at("drive"), "--out", at("new.csv")}).exit_code, 0);
    }
  }

  void inANamedFolderOnlyCairnsOwnFilesAreReplaced() {
    for (const char* content : {"first", "second"}) {
      const WriteGuard guard({at("drive")});
      orThrow(writeFile(at("drive/summary.csv"), content));
      CAIRN_CONTAINS(test::failureOf(writeFile(at("drive/poses.csv"), content)), "would also replace");
    }
    QCOMPARE(scratch_->read("drive/summary.csv"), "second");
  }
};

const test::Registration<OverwritingTest> kOverwritingTest;

}  // namespace cairn

#include "overwriting_test.moc"
