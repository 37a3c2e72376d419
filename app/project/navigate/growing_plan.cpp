#include "app/project/navigate/growing_plan.h"

#include "core/formats/picture.h"
#include "core/mapping/drawing.h"
#include "core/mapping/mapper.h"

namespace cairn::navigate {
namespace {

constexpr double kRedrawEveryM = 0.5;
constexpr size_t kRecordsAtOnce = 50;

}  // namespace

Pose GrowingPlan::Drawn::poseOf(const RangeLog& log, size_t record) const {
  if (poses.empty()) return log.pose(0).toInner(log.pose(record));
  return record < poses.size() ? poses[record]
                               : poses.back().toOuter(log.pose(poses.size() - 1).toInner(log.pose(record)));
}

GrowingPlan::GrowingPlan(Workspace& workspace, Monitor& monitor)
    : workspace_(workspace),
      monitor_(monitor),
      drawn_(
          workspace.jobs(), "Drawing the plan",
          [this]() -> std::optional<Input> {
            if (run() == nullptr) return std::nullopt;
            const Input now{run()->log, static_cast<int>(run()->log.lengthM() / kRedrawEveryM)};
            if (is_wanted_) return last_ = now;
            return last_ && now.continues(*last_) ? last_ : std::nullopt;
          },
          draw, [this] { Q_EMIT changed(); }) {
  connect(&workspace.runs(), &Runs::grew, this, &GrowingPlan::changed);
  connect(&workspace.runs(), &Runs::changed, this, &GrowingPlan::changed);
  connect(&workspace.plans(), &PlanStore::changed, this, &GrowingPlan::changed);
}

void GrowingPlan::setWanted(bool wanted) {
  if (std::exchange(is_wanted_, wanted) != wanted) workspace_.jobs().refresh(Pace::kKeepUp);
}

const RunEntry* GrowingPlan::run() const {
  const RunEntry* run = workspace_.runs().currentWithRecords();
  return run != nullptr && run->isLive() && workspace_.plans().item() == nullptr ? run : nullptr;
}

GrowingPlan::Drawn GrowingPlan::draw(const Input& input, const Drawn* earlier, const Progress& progress) {
  Drawn drawn{.mapper = earlier != nullptr ? earlier->mapper : std::make_shared<mapping::Mapper>()};
  // The next job goes on with this mapper, so it is interrupted only between its calls.
  for (size_t end = earlier != nullptr ? earlier->poses.size() : 0; end < input.log.size();) {
    drawn.mapper->take(input.log, end += kRecordsAtOnce);
    progress.report(static_cast<double>(end) / static_cast<double>(input.log.size() + kRecordsAtOnce));
  }
  if (drawn.mapper->reconstruction().graph.size() == 0) return drawn;
  mapping::Drawing drawing = mapping::drawPlan(drawn.mapper->reconstruction(), {}, progress);
  drawn.grid = drawing.grid;
  const cv::Mat& cells = drawn.grid.cells;
  drawn.picture =
      QImage(cells.data, cells.cols, cells.rows, static_cast<qsizetype>(cells.step), QImage::Format_Grayscale8)
          .convertToFormat(QImage::Format_RGB32);
  drawn.poses = std::move(drawing.poses.front());
  return drawn;
}

void GrowingPlan::keep() {
  if (run() == nullptr) return;
  workspace_.perform(
      "Finishing the plan",
      [run = *run(), settings = workspace_.project().settingsOf<plan::Settings>(plan::tuning()),
       folder = workspace_.storage().newDataFolder("plan")](const Progress& progress) {
        mapping::Mapper mapper;
        mapper.take(run.log, run.log.size(), progress.step(0, 3));
        mapper.finish(progress.step(1, 3));
        const mapping::Drawing drawing = mapping::drawPlan(mapper.reconstruction(), settings, progress.step(2, 3));
        Item item = Item::ofFile(kPlanKind, orThrow(folder) / "map.yaml");
        item.name = "Drawn from " + run.name;
        orThrow(plan::saveRosMap(drawing.grid, item.file()));
        return std::pair(item, Column<Pose>(std::span(drawing.poses.front())));
      },
      [this, id = run()->id](const std::pair<Item, Column<Pose>>& made) {
        workspace_.addAndChoose("Keep the plan", [&](Project& project) { return project.addPlan(made.first); });
        if (devices::LiveRobot* robot = workspace_.robots().find(id);
            robot != nullptr && workspace_.runs().find(id) != nullptr)
          monitor_.adopt(*robot, made.second);
      });
}

}  // namespace cairn::navigate
