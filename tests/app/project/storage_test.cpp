#include <QProcess>

#include "app/project/project_file.h"
#include "app/project/workspace.h"
#include "core/formats/text/qt_text.h"
#include "tests/support/testing.h"

namespace cairn {
namespace {

constexpr const char* kVictimFolder = "CAIRN_TEST_VICTIM";
constexpr size_t kMarksInStep = 200;

void addMarks(Project& project) {
  if (project.items.empty()) project.add({.kind = "plan", .name = "floor"});
  for (size_t i = 0; i < kMarksInStep; ++i)
    plan::addMark(project.plans[PlanId(project.items[0].id)].marks, {.name = "door"});
}

size_t marksIn(const Project& project) { return project.workOn(PlanId(project.items.at(0).id)).marks.size(); }

/// What the program that gets killed does. It prints a line for each step that the user could count on.
[[noreturn]] void workUntilKilled(const Path& folder, bool saving) {
  qputenv("XDG_DATA_HOME", folder.c_str());
  Workspace workspace;
  while (true) {
    workspace.document().edit("mark", addMarks);
    if (saving) orThrow(workspace.storage().saveAs(folder / "p.cairn"));
    const auto is_drafted = [&] {
      return std::ranges::any_of(std::filesystem::recursive_directory_iterator(folder),
                                 [](const auto& entry) { return entry.path().filename() == "draft.cairn"; });
    };
    if (!saving && !QTest::qWaitFor([&] { return workspace.jobs().isIdle() && is_drafted(); }, 60'000)) std::abort();
    fmt::print(stderr, "step\n");
  }
}

/// It is in the middle of a later step by the time that the kill arrives. Returns the number that it had reported.
size_t runAndKill(const Path& folder, bool saving, int steps) {
  QProcess victim;
  auto environment = QProcessEnvironment::systemEnvironment();
  environment.insert(kVictimFolder, toQt(folder / (saving ? "saving" : "drafting")));
  victim.setProcessEnvironment(environment);
  victim.setReadChannel(QProcess::StandardError);
  victim.start(QCoreApplication::applicationFilePath(), {"StorageTest"});
  QByteArray said;
  while (said.count("step") < steps && victim.waitForReadyRead(-1)) said += victim.readAll();
  victim.kill();
  victim.waitForFinished(-1);
  return static_cast<size_t>((said + victim.readAll()).count("step"));
}

}  // namespace

class StorageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void initTestCase() {
    const Path role = toPath(qEnvironmentVariable(kVictimFolder));
    if (!role.empty()) workUntilKilled(role.parent_path(), role.filename() == "saving");
  }

  void aKillDuringSavingLosesNothing() {
    for (int trial = 0; trial < 6; ++trial) {
      const test::Scratch scratch;
      const size_t saved = runAndKill(scratch.path(), true, 3 + trial);
      const size_t marks = marksIn(orThrow(loadProject(scratch.path("p.cairn"), {})));
      QVERIFY(saved >= 3 && (marks == saved * kMarksInStep || marks == (saved + 1) * kMarksInStep));
    }
  }

  void afterAKillTheUnsavedWorkIsOffered() {
    const test::Scratch scratch;
    const size_t drafted = runAndKill(scratch.path(), false, 1);
    const QByteArray usual = qgetenv("XDG_DATA_HOME");
    const auto restore = qScopeGuard([&] { qputenv("XDG_DATA_HOME", usual); });
    qputenv("XDG_DATA_HOME", scratch.path().c_str());
    {
      Workspace workspace;
      auto abandoned = DraftFolder::findAbandoned();
      QVERIFY(abandoned);
      orThrow(workspace.storage().recover(std::move(abandoned)));
      QVERIFY(drafted > 0 && marksIn(workspace.project()) >= kMarksInStep && workspace.document().isModified());
      QVERIFY(!DraftFolder::findAbandoned());
    }
    QVERIFY(!DraftFolder::findAbandoned());
  }

  void aFailedSaveOrOpenLeavesTheWorkAsItWas() {
    const test::Scratch scratch;
    Workspace workspace;
    workspace.document().edit("mark", addMarks);
    CAIRN_CONTAINS(test::failureOf(workspace.storage().saveAs(scratch.write("file", "") / "p.cairn")), "p.cairn");
    const std::string newer = R"({"format": "cairn-project", "version": 2, "items": [], "settings": []})";
    CAIRN_CONTAINS(test::failureOf(workspace.storage().open(scratch.write("new.cairn", newer))),
                   "new.cairn: written by a newer Cairn");
    QVERIFY(workspace.document().isModified() && workspace.storage().file().empty());
    QCOMPARE(marksIn(workspace.project()), kMarksInStep);
  }

  void aProjectsFolderCanMoveWithTheFilesThatCairnMade() {
    const test::Scratch scratch;
    {
      Workspace workspace;
      const Path made = orThrow(workspace.storage().newDataFolder("demo")) / "made.txt";
      orThrow(writeFile(made, "made"));
      for (const Path& file : {scratch.write("old/data/inside.txt", "in"), scratch.write("outside.txt", "out"), made}) {
        workspace.document().add(Item::ofFile("note", file));
      }
      orThrow(workspace.storage().saveAs(scratch.path("old/p.cairn")));
    }
    orThrow(makeFolder(scratch.path("deeper")));
    std::filesystem::rename(scratch.path("old"), scratch.path("deeper/new"));
    std::string contents;
    for (const Item& item : orThrow(loadProject(scratch.path("deeper/new/p.cairn"), {})).items)
      contents += orThrow(readFile(item.file(), 99));
    QCOMPARE(contents, "inoutmade");
  }

  void relinkingOneFileFindsItsNeighbours() {
    const test::Scratch scratch;
    Project project;
    for (const char* name : {"gone/a.csv", "gone/b.csv", "gone/c.csv"}) project.add(runItem(scratch.path(name)));
    scratch.write("here/b.csv", "");
    project.relink(scratch.path("gone/a.csv"), scratch.write("here/renamed.csv", ""));
    QCOMPARE(project.items[0].file(), scratch.path("here/renamed.csv"));
    QCOMPARE(project.items[1].file(), scratch.path("here/b.csv"));
    QCOMPARE(project.items[2].file(), scratch.path("gone/c.csv"));
  }
};

const test::Registration<StorageTest> kStorageTest;

}  // namespace cairn

#include "storage_test.moc"
