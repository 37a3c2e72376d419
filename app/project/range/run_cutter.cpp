#include "app/project/range/run_cutter.h"

#include "app/project/plan_store.h"
#include "core/plan/placed_path.h"

namespace cairn::range {
namespace {

plan::Anchors anchorsWithin(const plan::Anchors& whole, const RangeLog& log, const plan::Frame& frame,
                            Stretch stretch) {
  const plan::PlacedPath path = plan::PlacedPath::of(log, whole, frame);
  const auto pixel = [&](size_t record) { return frame.toPixel(path.pose(record).position); };
  const plan::Pixel from = pixel(stretch.first);
  const plan::Pixel ahead = frame.toPixel(path.pose(stretch.first).toOuter(Point{1, 0}));
  plan::Anchors anchors{plan::Start{{0, from}, std::atan2(from.y - ahead.y, ahead.x - from.x)}};
  for (const plan::Pin& pin : whole.pins) {
    if (pin.record > stretch.first && pin.record < stretch.end) anchors.setPin({pin.record - stretch.first, pin.at});
  }
  if (!whole.pins.empty()) anchors.setPin({stretch.end - 1 - stretch.first, pixel(stretch.end - 1)});
  return anchors;
}

}  // namespace

RunCutter::RunCutter(Workspace& workspace) : workspace_(workspace) {
  connect(&workspace.runs(), &Runs::changed, this, [this] {
    const RunEntry* run = workspace_.runs().current();
    if (run == nullptr || !run->log.isSameRun(log_)) clear();
  });
}

void RunCutter::select(size_t record, size_t other) {
  const RunEntry* run = workspace_.runs().currentWithRecords();
  if (run == nullptr || run->isLive() || record == other) return clear();
  log_ = run->log;
  stretch_ = Stretch{std::min(record, other), std::min(std::max(record, other) + 1, log_.size())};
  Q_EMIT changed();
}

void RunCutter::startAtCursor() {
  const Cursor& cursor = workspace_.runs().cursor();
  select(cursor.position(),
         (stretch_ && stretch_->end > cursor.position() + 1 ? stretch_->end : cursor.sequence().count) - 1);
}

void RunCutter::endAtCursor() {
  const size_t record = workspace_.runs().cursor().position();
  select(stretch_ && stretch_->first < record ? stretch_->first : 0, record);
}

void RunCutter::clear() {
  if (std::exchange(stretch_, std::nullopt)) Q_EMIT changed();
}

ItemId RunCutter::cut() {
  if (!stretch_) return ItemId::kNone;
  const Stretch stretch = *stretch_;
  const RunId whole = workspace_.runs().current()->id;
  const PlanStore& plans = workspace_.plans();
  Item item = *workspace_.project().find(whole);
  const std::string records =
      fmt::format("{}:{}", log_.firstRecord() + stretch.first, log_.firstRecord() + stretch.end);
  item.options["records"] = records;
  item.name = nameOfLog(item.file()) + " " + records;
  item.shown = true;
  RunId part;
  workspace_.addAndChoose("Cut a run", [&](Project& project) {
    project.find(whole)->shown = false;
    part = project.addRun(item);
    if (const plan::Anchors& anchors = plans.work().anchorsOf(whole); plans.frame() && !anchors.empty())
      project.plans[plans.id()].runs[part] = anchorsWithin(anchors, log_, *plans.frame(), stretch);
    return ItemId(part);
  });
  return part;
}

}  // namespace cairn::range
