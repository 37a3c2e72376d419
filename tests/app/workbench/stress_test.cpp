#include <QAbstractItemView>
#include <QComboBox>
#include <QSlider>

#include "app/project/plan/plan_session.h"
#include "app/project/plan/plan_state.h"
#include "app/project/range/demo_drive.h"
#include "app/project/range/project_method.h"
#include "app/project/range/range_state.h"
#include "app/workbench/devices/robot_panel.h"
#include "tests/support/simulated_runs.h"
#include "tests/support/window_testing.h"
#include "widgets/exportable.h"

namespace cairn {
namespace {

template <class Items>
auto anyOf(const Items& items, Random& random) {
  return *std::next(items.begin(), static_cast<std::ptrdiff_t>(random.below(static_cast<size_t>(items.size()))));
}

/// A random click there could open a port or a camera that is not the test's own.
bool choosesDevice(const QWidget* widget) {
  return widget != nullptr &&
         (dynamic_cast<const devices::ConnectionBox*>(widget) != nullptr ||
          dynamic_cast<const devices::CameraTab*>(widget) != nullptr || choosesDevice(widget->parentWidget()));
}

/// Replaces the robot by another twin, and drives it.
void streamAnotherRobot(test::Window& window, Random& random) {
  using devices::RobotKind;
  if (window.findChild<devices::RobotPanel*>() == nullptr) QTest::keySequence(&window, Qt::CTRL | Qt::Key_R);
  auto* panel = window.findChild<devices::RobotPanel*>();
  if (panel == nullptr) return;
  panel->connectTwin({anyOf(std::array{RobotKind::kPioneer, RobotKind::kNomad200, RobotKind::kKoala}, random)});
  if (QTest::qWaitFor([&] { return panel->robot()->arm().has_value(); })) panel->robot()->steerByHand({0.5, 0});
}

QWidget* anyControl(QWidget& window, Random& random) {
  QList<QWidget*> controls = window.findChildren<QWidget*>();
  controls.removeIf([](QWidget* widget) {
    const bool is_control =
        qobject_cast<QSlider*>(widget) != nullptr || qobject_cast<QAbstractButton*>(widget) != nullptr ||
        qobject_cast<QComboBox*>(widget) != nullptr || qobject_cast<QAbstractItemView*>(widget) != nullptr ||
        dynamic_cast<Exportable*>(widget) != nullptr;
    return !is_control || !widget->isVisible() || !widget->isEnabled() || widget->inherits("QDockWidgetTitleButton") ||
           choosesDevice(widget);
  });
  QWidget* control = anyOf(controls, random);
  auto* view = qobject_cast<QAbstractItemView*>(control);
  return view != nullptr ? view->viewport() : control;
}

void actAtRandom(test::Window& window, const std::vector<Path>& files, Random& random) {
  const std::vector<QKeySequence> keys = {QKeySequence::Undo,
                                          QKeySequence::Undo,
                                          Qt::CTRL | Qt::Key_Y,
                                          Qt::CTRL | Qt::Key_1,
                                          Qt::CTRL | Qt::Key_2,
                                          Qt::CTRL | Qt::Key_3,
                                          Qt::CTRL | Qt::Key_4,
                                          Qt::CTRL | Qt::Key_5,
                                          Qt::Key_F,
                                          Qt::Key_V,
                                          Qt::Key_M,
                                          Qt::Key_P,
                                          Qt::Key_I,
                                          Qt::Key_A,
                                          Qt::Key_R,
                                          Qt::Key_X,
                                          Qt::Key_K};
  const double what = random.uniform();
  if (what < 0.003) return window.workspace().storage().startAnew();
  if (what < 0.015) return orThrow(window.startDemo());
  if (what < 0.03) return orThrow(window.open({anyOf(files, random)}));
  if (what < 0.034) return streamAnotherRobot(window, random);
  if (what < 0.3) return QTest::keySequence(&window, anyOf(keys, random));
  QWidget* control = anyControl(window, random);
  const auto place = [&] {
    return QPointF(random.uniform(0, control->width() - 1), random.uniform(0, control->height() - 1));
  };
  if (what < 0.5)
    return QTest::keyClick(control,
                           anyOf(std::array{Qt::Key_Down, Qt::Key_Up, Qt::Key_Delete, Qt::Key_PageUp}, random));
  if (what < 0.75) return QTest::mouseClick(control, Qt::LeftButton, {}, place().toPoint());
  const QPointF from = place();
  if (qobject_cast<QAbstractButton*>(control) == nullptr) test::dragMouse(*control, from, place());
}

/// Whether each landmark on show is what the project, worked out afresh, gives.
bool areLandmarksCurrent(PageStates& states) {
  return std::ranges::all_of(states.range().session.outcomes(), [&](const range::OutcomePointer& outcome) {
    const RunEntry* run = states.workspace().runs().find(outcome->run.id);
    if (run == nullptr || run->isLive()) return run != nullptr;
    const auto fresh = range::analyse(run->log, range::methodOf(states.workspace().project(), run->log.rig()));
    const plan::PlacedRun* placed = states.plan().session.find(run->id);
    return std::ranges::equal(fresh.value_or(range::Analysis()).landmarks(), outcome->analysis.landmarks()) &&
           (placed == nullptr || placed->landmarks.size() == outcome->analysis.landmarks().size());
  });
}

}  // namespace

class StressTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  // CAIRN_STRESS gives a larger number of actions, for a run under a sanitizer.
  void randomActionsInMidJobNeitherCrashNorLeaveAStaleResult() {
    const int count = std::max(qEnvironmentVariableIntValue("CAIRN_STRESS"), 400);
    const test::Scratch scratch;
    std::vector<Path> files = {scratch.write("damaged.csv", "distance_m,range_90deg\n0,one\n1,2\n"),
                               scratch.write("plan.pgm", "P2 2 1 255 255 255\n")};
    for (uint64_t seed = 1; seed <= 3; ++seed)
      orThrow(saveLog(test::simulatedRun(seed), files.emplace_back(scratch.path(fmt::format("{}.csv", seed)))));
    QTimer dismissals;
    connect(&dismissals, &QTimer::timeout, [] {
      for (QWidget* open : {QApplication::activePopupWidget(), QApplication::activeModalWidget()}) {
        if (open != nullptr) open->close();
      }
    });
    dismissals.start(5);
    devices::setRecordingsFolder(scratch.path());
    test::Window window;
    orThrow(window.open(files));
    Random random(static_cast<uint64_t>(count));
    size_t most_readings = 0;
    for (int action = 1; action <= count; ++action) {
      window.activateWindow();
      if (action % 100 == 1) streamAnotherRobot(window, random);
      actAtRandom(window, files, random);
      QCoreApplication::processEvents();
      if (action % 100 != 0) continue;
      window.states().range().demo.stop();
      for (auto* panel : window.findChildren<devices::RobotPanel*>()) {
        if (panel->robot() == nullptr) continue;
        most_readings = std::max(most_readings, panel->robot()->state().log.size());
        panel->robot()->leave();
        QVERIFY(QTest::qWaitFor([&] { return panel->robot()->state().phase == devices::Phase::kClosed; }, 30'000));
      }
      window.settle();
      QCOMPARE(window.workspace().jobs().staleResults(), QStringList());
      QVERIFY2(areLandmarksCurrent(window.states()), qPrintable(QString::number(action)));
    }
    QVERIFY(most_readings > 0);
  }
};

const test::Registration<StressTest> kStressTest;

}  // namespace cairn

#include "stress_test.moc"
