#include <sys/resource.h>

#include <csignal>

#include "core/common/column.h"
#include "core/common/parallel.h"
#include "core/common/random.h"
#include "core/common/table.h"
#include "core/range/tuning.h"
#include "tests/support/testing.h"

namespace cairn {

class FoundationTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void copiesOfAColumnAreSnapshots() {
    Random random(1);
    std::vector<std::pair<Column<int>, std::vector<int>>> twins(1);
    for (int step = 0; step < 3000; ++step) {
      const size_t chosen = random.below(twins.size());
      if (random.chance(0.02)) twins.push_back(twins[chosen]);
      twins[chosen].first.append(step);
      twins[chosen].second.push_back(step);
    }
    for (const auto& [column, expected] : twins) QVERIFY(std::ranges::equal(column, expected));
  }

  void aFullDiskLeavesTheOldFileWhole() {
    const test::Scratch scratch;
    const Path path = scratch.write("kept.txt", "old");
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit tiny{100, limit.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tiny);
    const auto written = writeFile(path, std::string(5000, 'x'));
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, handler);
    CAIRN_CONTAINS(test::failureOf(written), "kept.txt");
    QCOMPARE(scratch.read("kept.txt"), "old");
    QCOMPARE(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  }

  void tablesKeepTextAsTextAndNumbersExact() {
    const Table table = Table::of({"name", "value"}, {{"=SUM(A1)", 0.1 + 0.2}, {"a,\"b\"", std::nan("")}, {"-1", -1}});
    QCOMPARE(toCsv(table), "name,value\n'=SUM(A1),0.30000000000000004\n\"a,\"\"b\"\"\",\n'-1,-1\n");
    QCOMPARE(fromSpreadsheet("'=SUM(A1)"), "=SUM(A1)");
  }

  void parametersRefuseWhatTheyCannotTake() {
    const auto& schema = range::Settings::schema();
    CAIRN_CONTAINS(test::failureOf(schema.changed({}, {{"median", 2.5}})), "whole number from 1 to 15");
    CAIRN_CONTAINS(test::failureOf(schema.changed({}, {{"spacing", "nan"}})), "spacing");
    CAIRN_CONTAINS(test::failureOf(schema.changed({}, {{"spcing", 1}})), "no parameter 'spcing'");
    QCOMPARE(orThrow(schema.changed({}, {{"detector", " Kalman"}})).detector, range::DetectorKind::kKalman);
    QCOMPARE(schema.firstChangedStage({}, {.threshold = 2}), static_cast<int>(range::kDetection));
  }

  void settingsComeBackFromTheirFile() {
    const test::Scratch scratch;
    const Tuning& tuning = range::tuning();
    const Values values = overlaid(orThrow(tuning.preset("paper")), {{"sigmas", 1.25}});
    orThrow(tuning.save(values, scratch.path("settings.json")));
    QVERIFY(orThrow(tuning.load(scratch.path("settings.json"))) == values);
    QCOMPARE(tuning.nearestPreset(values).name, "paper");
  }

  void aBatchReportsItsFirstFailure() {
    const auto fail_some = [](size_t index, const Progress&) {
      if (index % 10 == 7) throw Error("task {}", index);
    };
    QCOMPARE(test::failureOf(guarded([&] { parallelFor(100, {}, fail_some); })), "task 7");
  }
};

const test::Registration<FoundationTest> kFoundationTest;

}  // namespace cairn

#include "foundation_test.moc"
