#include "app/project/project_file.h"
#include "app/project/range/project_method.h"
#include "app/project/workspace.h"
#include "core/range/paper/training.h"
#include "core/range/tuning.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn {
namespace {

void editPlanAtRandom(PlanWork& work, const Project& project, Random& random) {
  const plan::Pixel at{random.uniform(-50, 5000), random.normal(1000)};
  const auto runs = project.itemsOf(kRunKind);
  const size_t what = random.below(6);
  if (what == 0) work.m_per_px = random.uniform(0.001, 1);
  if (what == 1)
    plan::addMark(work.marks, {0, at, static_cast<plan::Mark::Kind>(random.below(3)), "Tür \"<b>\"", "a\nb\\"});
  if (what == 2 && !work.marks.empty()) work.marks[random.below(work.marks.size())].at = at;
  if (what == 3 && !work.marks.empty()) work.marks.erase(work.marks.begin());
  if (what == 4 && !runs.empty()) work.runs[RunId(runs.back().id)].setPin({random.below(9), at});
  if (what == 5 && !runs.empty()) work.runs[RunId(runs.front().id)].start = plan::Start{{0, at}, random.normal(1)};
}

void editAtRandom(Project& project, Random& random, const Path& folder, const range::Model& model) {
  const auto plans = project.itemsOf("plan");
  const Parameter& parameter =
      range::Settings::schema().parameters[random.below(range::Settings::schema().parameters.size())];
  const size_t what = random.below(14);
  if (what == 0) project.add(runItem(folder / "logs/a b.csv", {{"step", random.uniform()}, {"layout", "scitos"}}));
  if (what == 1) project.add(Item::ofFile("plan", folder.parent_path() / "floor.pdf", {{"page", 2}}));
  if (what == 2 && !project.items.empty()) project.remove(project.items[random.below(project.items.size())].id);
  if (what == 3 && !project.items.empty()) project.items.back().shown = false;
  if (what == 4 && parameter.isNumber())
    project.tune(range::tuning(), {{parameter.name, parameter.valueAt(random.uniform())}});
  if (what == 5) range::adoptModel(project, model, "model");
  if (what > 5 && !plans.empty())
    editPlanAtRandom(project.plans[PlanId(plans[random.below(plans.size())].id)], project, random);
}

}  // namespace

class DocumentTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void randomEditsUndoRedoAndSaveExactly() {
    const test::Scratch scratch;
    const auto model =
        orThrow(range::train({.runs = {{"run", test::simulatedRun(1)}}}, orThrow(range::presetNamed("paper"))));
    for (uint64_t seed = 1; seed <= 5; ++seed) {
      Random random(seed);
      Document document;
      std::vector<Project> states(1);
      for (int step = 0; step < 150; ++step) {
        document.beginGesture();
        for (size_t edits = 1 + random.below(3); edits > 0; --edits) {
          document.edit("edit",
                        [&](Project& project) { editAtRandom(project, random, absolutePath(scratch.path()), model); });
        }
        document.endGesture();
        if (document.project() != states.back()) states.push_back(document.project());
        if (step % 15 != 14) continue;
        orThrow(saveProject(document.project(), scratch.path("p.cairn")));
        QVERIFY(orThrow(loadProject(scratch.path("p.cairn"), {&range::tuning()})) == document.project());
      }
      QCOMPARE(document.history().count(), std::ssize(states) - 1);
      for (size_t i = states.size() - 1; i > 0; --i) {
        document.history().undo();
        QVERIFY(document.project() == states[i - 1]);
      }
      for (size_t i = 1; i < states.size(); ++i) {
        document.history().redo();
        QVERIFY(document.project() == states[i]);
      }
    }
  }

  void onlyTheNewestRequestDelivers() {
    Jobs jobs;
    JobLane lane(jobs, "test");
    std::vector<int> delivered;
    const auto keep = [&](const Result<int>& result) { delivered.push_back(result.value_or(-1)); };
    const auto endless = [](const Progress& progress) -> Result<int> {
      while (true) progress.report(0);
    };
    lane.run(endless, keep);
    for (int i = 1; i <= 5; ++i) lane.run([i](const Progress&) { return Result<int>(i); }, keep);
    QTRY_VERIFY_WITH_TIMEOUT(jobs.isIdle(), 60'000);
    QCOMPARE(delivered, std::vector{5});
    lane.run(endless, keep);
    jobs.cancelLongestRunning();
    QTRY_COMPARE_WITH_TIMEOUT(delivered, (std::vector{5, -1}), 60'000);
  }

  void cursorPlaysToTheEndAndKeepsUpWithALiveRun() {
    Cursor cursor;
    cursor.setSequence({.count = 50, .steps_per_s = 1000});
    cursor.setPlaying(true);
    QTRY_VERIFY_WITH_TIMEOUT(!cursor.isPlaying(), 60'000);
    QCOMPARE(cursor.position(), 49U);
    cursor.setSequence({.count = 70, .live = true});
    QCOMPARE(cursor.position(), 69U);
    cursor.moveTo(10);
    cursor.setSequence({.count = 80, .live = true});
    QCOMPARE(cursor.position(), 10U);
  }
};

const test::Registration<DocumentTest> kDocumentTest;

}  // namespace cairn

#include "document_test.moc"
