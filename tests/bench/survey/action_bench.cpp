#include <QElapsedTimer>
#include <QSlider>
#include <QTabWidget>
#include <QWheelEvent>

#include "app/workbench/devices/robot_panel.h"
#include "tests/bench/survey/inputs.h"
#include "tests/support/window_testing.h"
#include "widgets/exportable.h"

namespace cairn::bench {
namespace {

using Act = std::function<void(test::Window&, const Path& inputs)>;

/// The longest time for which the event loop did not turn.
class StallMeter {
 public:
  StallMeter() {
    QObject::connect(&ticks_, &QTimer::timeout, [this] { tick(); });
    ticks_.start(1);
    since_tick_.start();
  }
  double longestMs() {
    tick();
    return longest_ms_;
  }

 private:
  void tick() { longest_ms_ = std::max(longest_ms_, static_cast<double>(since_tick_.restart())); }

  QTimer ticks_;
  QElapsedTimer since_tick_;
  double longest_ms_ = 0;
};

/// As a person does, who does not act twice within one turn of the loop.
void pause() { QTest::qWait(2); }

template <class Widget>
void forEachInSight(QWidget& parent, const std::function<void(Widget&)>& visit) {
  for (Widget* widget : parent.findChildren<Widget*>()) {
    if (widget->isVisible() && widget->isEnabled()) visit(*widget);
  }
}

/// Thresholds, and the position in a recording.
void stepSliders(test::Window& window, const Path& /*inputs*/) {
  forEachInSight<QSlider>(window, [&](QSlider& slider) {
    QTest::keyClick(&slider, Qt::Key_Right);
    pause();
  });
}

void undoAll(test::Window& window, const Path& /*inputs*/) {
  for (int step = 0; step < 5; ++step, pause()) QTest::keySequence(&window, QKeySequence::Undo);
}

void zoomAndPan(test::Window& window, const Path& /*inputs*/) {
  for (QWidget* view : window.views()) {
    if (!view->isVisible()) continue;
    const QPointF middle = view->rect().center();
    for (const int notches : {1, 1, 1, -3}) {
      QWheelEvent wheel(middle, middle, {}, {0, 120 * notches}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
      QApplication::sendEvent(view, &wheel);
      pause();
    }
    test::dragMouse(*view, middle, middle + QPointF(40, 0));
    pause();
  }
}

/// Among them are the comparison, the clusters and the scores.
void visitTabs(test::Window& window, const Path& /*inputs*/) {
  forEachInSight<QTabWidget>(*window.pages().currentPage(), [&](QTabWidget& tabs) {
    for (int tab = 0; tab < tabs.count(); ++tab, pause()) {
      tabs.setCurrentIndex(tab);
      window.settle();
    }
  });
}

void save(test::Window& window, const Path& inputs) {
  orThrow(window.workspace().storage().saveAs(inputs / "survey.cairn"));
}

void exportFigure(test::Window& window, const Path& inputs) {
  const auto views = window.views();
  const auto figure = std::ranges::find_if(views, [](QWidget* view) {
    return view->isVisible() && !dynamic_cast<Exportable&>(*view).figureSize().isEmpty();
  });
  orThrow(exportView(dynamic_cast<Exportable&>(**figure), inputs / "figure.pdf"));
}

Act opening(const QString& page, const std::vector<std::vector<std::string>>& batches) {
  return [=](test::Window& window, const Path& inputs) {
    for (const auto& names : batches) {
      std::vector<Path> files;
      for (const std::string& name : names) files.push_back(inputs / name);
      orThrow(window.open(files));
      pause();
    }
    window.pages().showPage(page);
  };
}

void timeAct(benchmark::State& state, test::Window& window, const std::function<void()>& act) {
  window.settle();
  StallMeter meter;
  while (state.KeepRunning()) {
    act();
    window.settle();
  }
  state.counters["stall_ms"] = meter.longestMs();
  state.counters["resident_mb"] = residentMegabytes();
}

void addAct(const std::string& name, const std::vector<Act>& beforehand, const Act& act) {
  addForBothSizes("window." + name, [=](benchmark::State& state, const Path& inputs) {
    test::Window window;
    for (const Act& step : beforehand) {
      step(window, inputs);
      window.settle();
    }
    timeAct(state, window, [&] { act(window, inputs); });
  });
}

// Three seconds of a Koala that drives, with both its cameras shown, analysed and recorded.
void recordLive(benchmark::State& state) {
  devices::setRecordingsFolder(scratchFolder());
  test::Window window;
  window.press(Qt::CTRL | Qt::Key_R);
  auto& panel = *window.findChild<devices::RobotPanel*>();
  panel.connectTwin({devices::RobotKind::kKoala});
  if (!QTest::qWaitFor([&] { return panel.robot()->frames()->newest() && panel.robot()->arm(); }))
    throw Error("the robot is not ready");
  panel.findChild<QTabWidget*>()->setCurrentIndex(1);
  window.pages().showPage("Stereo");
  QTest::qWait(500);
  StallMeter meter;
  while (state.KeepRunning()) {
    orThrow(panel.robot()->startRecording(scratchFolder() / "recording", true));
    panel.robot()->steerByHand({0.3, 0});
    QEventLoop loop;
    QTimer::singleShot(3000, &loop, &QEventLoop::quit);
    loop.exec();
    test::Window::clickButton(panel, "End recording");
  }
  state.counters["stall_ms"] = meter.longestMs();
}

bool addActions() {
  const std::vector<std::string> logs = {"1.csv", "2.csv", "3.csv"};
  const std::vector<std::pair<std::string, Act>> pages = {{"range", opening("Range", {logs})},
                                                          {"plan", opening("Floor plan", {logs, {"plan.yaml"}})},
                                                          {"panorama", opening("Panorama", {{"views/poses.csv"}})},
                                                          {"stereo", opening("Stereo", {{"left", "right"}})}};
  for (const auto& [page, open] : pages) {
    addAct(page + ".open", {}, open);
    addAct(page + ".sliders", {open}, stepSliders);
    addAct(page + ".pan", {open}, zoomAndPan);
    addAct(page + ".tabs", {open}, visitTabs);
    addAct(page + ".export", {open}, exportFigure);
  }
  const Act open = pages[1].second;
  addAct("undo", {open, stepSliders}, undoAll);
  addAct("save", {open}, save);
  addAct("route.teach", {opening("Route", {{"short.csv"}})},
         [](test::Window& window, const Path&) { window.click("Teach"); });
  for (const char* page : {"Range", "Floor plan", "Panorama", "Stereo", "Route"}) {
    addRunOnce("window.demo." + QString(page).toLower().section(' ', -1).toStdString(), [=](benchmark::State& state) {
      test::Window window;
      timeAct(state, window, [&] {
        window.pages().showPage(page);
        pause();
        orThrow(window.startDemo());
      });
    });
  }
  addRunOnce("window.live", recordLive);
  return true;
}

const bool kActionsAdded = addActions();

}  // namespace
}  // namespace cairn::bench
