#include <QPainter>
#include <QSignalSpy>
#include <set>

#include "app/project/plan_store.h"
#include "app/project/project_file.h"
#include "core/formats/picture.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/testing.h"

namespace cairn {
namespace {

struct OpenProject : Workspace {
  explicit OpenProject(const Path& file) {
    orThrow(storage().open(file));
    settle();
  }

  void settle() {
    if (!QTest::qWaitFor([this] { return jobs().isIdle(); }, 60'000)) throw Error("the jobs did not end");
    QCoreApplication::processEvents();
  }
  void mark(const std::string& name) {
    plans().edit("mark", [&](PlanWork& work) { plan::addMark(work.marks, {.at = {100, 60}, .name = name}); });
    settle();
  }
  [[nodiscard]] const plan::Anchors& anchors() { return plans().work().anchorsOf(runs().current()->id); }

  QSignalSpy failures{this, &Workspace::failed};
};

void drawFloor(const Path& file, int zoom, QRect room = {20, 20, 120, 60}) {
  QImage picture(200 * zoom, 100 * zoom, QImage::Format_RGB32);
  picture.fill(Qt::white);
  QPainter painter(&picture);
  painter.scale(zoom, zoom);
  painter.setPen(QPen(Qt::black, 2));
  painter.drawRect(room);
  painter.end();
  orThrow(saveImage(picture, file));
}

RangeLog recordsOf(const RangeLog& log, size_t first, size_t end) {
  RangeLog part(log.rig());
  for (size_t record = first; record < end; ++record) part.append(log.rangesM(record), log.pose(record));
  return part;
}

}  // namespace

class LostWorkTest : public QObject {
  Q_OBJECT

  std::optional<test::Scratch> scratch_;
  const RangeLog log_ = test::simulatedRun(1);

  [[nodiscard]] Path file() const { return scratch_->path("lab.cairn"); }

 private Q_SLOTS:
  void init() {
    drawFloor(scratch_.emplace().path("floor.png"), 1);
    orThrow(saveLog(recordsOf(log_, 0, 100), scratch_->path("run.csv")));
    Project project;
    const RunId run = project.addRun(runItem(scratch_->path("run.csv")));
    PlanWork& work = project.plans[project.addPlan(Item::ofFile(kPlanKind, scratch_->path("floor.png")))];
    work.m_per_px = 0.1;
    work.runs[run].pins = {{10, {30, 50}}, {80, {90, 50}}};
    orThrow(saveProject(project, file()));
    OpenProject first(file());
    first.mark("door");
    orThrow(first.storage().saveAs(file()));
  }

  void twoWindowsKeepEachOthersWork() {
    OpenProject one(file());
    OpenProject two(file());
    one.mark("of one");
    one.document().add(Item::ofFile("note", scratch_->path("run.csv")));
    two.mark("of two");
    two.plans().edit("delete", [](PlanWork& work) { work.marks.erase(work.marks.begin()); });
    orThrow(one.storage().saveAs(file()));
    orThrow(two.storage().saveAs(file()));
    one.mark("of one, later");
    orThrow(one.storage().saveAs(file()));
    OpenProject saved(file());
    std::set<std::string> names;
    for (const plan::Mark& mark : saved.plans().work().marks) names.insert(mark.name);
    QVERIFY((names == std::set<std::string>{"of one", "of two", "of one, later"}));
    QVERIFY(saved.project().items.size() == 3 && !one.document().isModified() &&
            one.plans().work() == saved.plans().work());
  }

  void changesToTheSameThingAreRefused() {
    OpenProject one(file());
    OpenProject two(file());
    one.plans().edit("name", [](PlanWork& work) { work.marks[0].name = "front"; });
    two.plans().edit("name", [](PlanWork& work) { work.marks[0].name = "back"; });
    orThrow(one.storage().saveAs(file()));
    CAIRN_CONTAINS(test::failureOf(two.storage().saveAs(file())), "another window");
    QVERIFY(two.document().isModified() && OpenProject(file()).plans().work().marks[0].name == "front");
    orThrow(two.storage().saveAs(scratch_->path("other.cairn")));
  }

  void workFollowsAPlanToAnotherResolution() {
    drawFloor(scratch_->path("floor.png"), 3);
    OpenProject open(file());
    const auto is_carried = [&] {
      return open.plans().work().marks[0].at == plan::Pixel{300, 180} && open.anchors().pins[1].at.x == 270;
    };
    QVERIFY(is_carried() && open.failures.empty());
    CAIRN_NEAR(open.plans().frame()->m_per_px, 0.1 / 3, 1e-12);
    open.mark("another");
    open.document().history().undo();
    open.settle();
    QVERIFY(is_carried());
  }

  void anotherPictureIsReported() {
    drawFloor(scratch_->path("floor.png"), 1, {80, 40, 100, 50});
    OpenProject open(file());
    QCOMPARE(open.failures.size(), 1);
    CAIRN_CONTAINS(open.failures[0][0].toString(), "floor.png shows another picture");
    QCOMPARE(open.plans().work().marks.size(), 1U);
  }

  void pinsFollowTheirRecords() {
    orThrow(saveLog(recordsOf(log_, 0, 120), scratch_->path("run.csv")));
    OpenProject open(file());
    QVERIFY(open.anchors().pins[1].record == 80 && open.failures.empty());
    orThrow(saveLog(recordsOf(log_, 30, 120), scratch_->path("run.csv")));
    orThrow(open.storage().open(file()));
    open.settle();
    QVERIFY(open.anchors().pins.size() == 1 && open.anchors().pins[0].record == 50);
    CAIRN_CONTAINS(open.failures.value(0).value(0).toString(), "1 of its 2 pins");
    orThrow(saveLog(test::simulatedRun(2), scratch_->path("run.csv")));
    QVERIFY(OpenProject(file()).anchors().empty());
  }

  void aFileWhoseNameIsNotUtf8CanBeSavedWithTheProject() {
    const Path log = scratch_->path("B\xfcro 100%.csv");
    orThrow(saveLog(log_, log));
    OpenProject open(file());
    const ItemId id = open.document().add(runItem(log));
    orThrow(open.storage().saveAs(file()));
    QCOMPARE(OpenProject(file()).runs().find(id)->log.size(), log_.size());
    std::filesystem::remove(log);
    std::filesystem::remove(Path(log).replace_extension("rig.json"));
  }

  void anIdIsNeverGivenTwice() {
    OpenProject open(file());
    const RunId run(open.document().add(runItem(scratch_->path("second.csv"))));
    const ItemId route = open.document().add({.kind = "route", .made_from = run});
    const ItemId undone = open.document().add({.kind = "note"});
    open.document().history().undo();
    const ItemId last = open.document().add({.kind = "note"});
    open.document().edit("remove", [&](Project& project) {
      for (const ItemId id : {last, ItemId(run)}) project.remove(id);
    });
    orThrow(open.storage().saveAs(file()));
    OpenProject again(file());
    QVERIFY(last > undone && again.document().add({.kind = "note"}) > last);
    QVERIFY(again.project().find(route)->made_from == ItemId::kNone);
  }
};

const test::Registration<LostWorkTest> kLostWorkTest;

}  // namespace cairn

#include "lost_work_test.moc"
