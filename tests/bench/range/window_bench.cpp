#include <QCoreApplication>
#include <opencv2/imgproc.hpp>

#include "app/project/plan_store.h"
#include "app/workbench/batch_export.h"
#include "core/formats/picture.h"
#include "core/range/tuning.h"
#include "tests/bench/bench.h"
#include "tests/bench/range/long_run.h"
#include "widgets/canvas.h"
#include "widgets/plot.h"

namespace cairn::bench {
namespace {

void showAtLaptopSize(MainWindow& window) {
  window.resize(1366, 768);
  window.show();
  finishJobs(window.workspace());
}

// From the edit to the last pixel, with all million samples in view.
void retune(benchmark::State& state) {
  MainWindow window;
  showAtLaptopSize(window);
  Workspace& workspace = window.workspace();
  const double before_mb = residentMegabytes();
  const RangeLog log = longRun(0.1);
  const double readings_mb = static_cast<double>(log.size() * log.rig().sensors.size() * sizeof(float)) / 1e6;
  state.counters["log_over_readings"] = (residentMegabytes() - before_mb) / readings_mb;
  workspace.runs().publish(workspace.runs().addLive("long"), log);
  finishJobs(workspace);
  Q_EMIT window.findChild<Plot*>("error")->viewMoved({});
  finishJobs(workspace);
  state.counters["all_over_readings"] = (residentMegabytes() - before_mb) / readings_mb;
  workspace.document().beginGesture();
  for (int frame = 1; state.KeepRunning(); ++frame) {
    workspace.document().tune(range::tuning(), {{"threshold", 1 + 0.01 * (frame % 50)}});
    finishJobs(workspace);
  }
}

Path hugePlan() {
  constexpr int kSidePx = 10'000;
  Path path = scratchFolder() / "huge.pgm";
  if (isPresent(path)) return path;
  cv::Mat picture(kSidePx, kSidePx, CV_8U, cv::Scalar(255));
  cv::RNG random(1);
  for (int room = 0; room < 3000; ++room)
    cv::rectangle(picture, cv::Rect(random(kSidePx), random(kSidePx), 300, 200), cv::Scalar(0), 5);
  orThrow(savePicture(picture, path));
  return path;
}

// Each frame pans and zooms, from the whole plan to single pixels and back.
void roamPlan(benchmark::State& state) {
  MainWindow window;
  orThrow(window.open({hugePlan()}));
  showAtLaptopSize(window);
  window.workspace().plans().edit("mark", [](PlanWork& work) {
    work.m_per_px = 0.01;
    cv::RNG random(2);
    for (int i = 0; i < 300; ++i)
      plan::addMark(work.marks, {.at = {random.uniform(0.0, 1e4), random.uniform(0.0, 1e4)}, .name = "door"});
  });
  finishJobs(window.workspace());
  auto* canvas = window.findChild<Canvas*>("plan");
  if (!canvas->isVisible() || !window.workspace().plans().hasScale())
    return state.SkipWithError("the plan is not shown");
  for (int frame = 0; state.KeepRunning(); ++frame) {
    canvas->zoomBy(frame % 80 < 40 ? 1.12 : 1 / 1.12, canvas->rect().center());
    canvas->centreOn(QPointF(5000, 5000) + 800 * QPointF(std::sin(0.1 * frame), std::cos(0.1 * frame)));
    canvas->repaint();
  }
}

const Case kRetune("range.retune", retune);
const Case kPlanFrame("plan.frame", roamPlan);

}  // namespace
}  // namespace cairn::bench
