#include "app/project/plan_store.h"

#include <opencv2/imgproc.hpp>
#include "app/project/carry_over.h"
#include "core/formats/text/qt_text.h"

namespace cairn {
namespace {

cv::Mat viewOf(const QImage& image) {
  return {image.height(), image.width(), CV_8UC(image.depth() / 8), const_cast<uchar*>(image.constBits()),
          static_cast<size_t>(image.bytesPerLine())};
}

Result<PlanStore::Loaded> loadWithLevels(const Item& item, const Progress& progress) {
  constexpr int kSmallestSidePx = 256;
  return plan::loadPlan(item.file(), pageOf(item)).map([&](const plan::PlanPicture& picture) {
    std::vector<QImage> levels = {picture.image};
    while (std::max(levels.back().width(), levels.back().height()) > kSmallestSidePx) {
      progress.report(0.9);
      const QImage half((levels.back().width() + 1) / 2, (levels.back().height() + 1) / 2, levels.back().format());
      cv::resize(viewOf(levels.back()), viewOf(half), {half.width(), half.height()}, 0, 0, cv::INTER_AREA);
      levels.push_back(half);
    }
    return PlanStore::Loaded{picture, levels, printOf(picture, item.file())};
  });
}

}  // namespace

int pageOf(const Item& plan) {
  const auto page = plan.options.find("page");
  return page != plan.options.end() && std::holds_alternative<int>(page->second)
             ? std::max(std::get<int>(page->second), 1)
             : 1;
}

plan::Frame frameOf(const plan::PlanPicture& picture, const PlanWork& work) {
  plan::Frame frame = picture.frame;
  frame.m_per_px = work.m_per_px.value_or(frame.m_per_px);
  return work.origin ? frame.withOriginAt(*work.origin) : frame;
}

PlanStore::PlanStore(Workspace& workspace)
    : workspace_(workspace),
      loader_(workspace.document(), workspace.jobs(), kPlanKind, "Reading a plan", loadWithLevels, [this] {
        carryWorkOver();
        Q_EMIT changed();
      }) {
  connect(&workspace.runs(), &Runs::changed, this, &PlanStore::carryWorkOver);
  connect(&workspace.document(), &Document::changed, this, &PlanStore::carryWorkOver, Qt::QueuedConnection);
  connect(&workspace.document(), &Document::changed, this, &PlanStore::changed);
  connect(&workspace, &Workspace::itemChosen, this, &PlanStore::changed);
}

void PlanStore::carryWorkOver() {
  if (workspace_.project().plans.empty()) return;
  std::vector<CarriedOver> outcomes;
  workspace_.document().amend([&](Project& project) {
    for (const Item& item : project.items) {
      if (const Loaded* plan = loader_.find(&item))
        outcomes.push_back(carryOver(project, PlanId(item.id), plan->print));
      if (const RangeLog* log = workspace_.runs().logOf(item))
        outcomes.push_back(carryOver(project, RunId(item.id), *log));
    }
  });
  for (const auto& [note, is_whole] : outcomes) {
    if (!note.empty()) Q_EMIT is_whole ? workspace_.announced(toQt(note)) : workspace_.failed(toQt(note));
  }
}

std::optional<plan::Frame> PlanStore::frame() const {
  return loaded() != nullptr ? std::optional(frameOf(loaded()->picture, work())) : std::nullopt;
}

void PlanStore::edit(const QString& what, const std::function<void(PlanWork&)>& change) {
  if (item() == nullptr) return;
  workspace_.document().edit(what, [&, id = id()](Project& project) {
    PlanWork& work = project.plans[id];
    change(work);
    // What is empty is left out, so that an edit which changes nothing is no step.
    std::erase_if(work.runs, [](const auto& run) { return run.second.empty(); });
    // The id of a deleted mark may go to a new one.
    std::erase_if(work.round, [&](const RoundStop& stop) {
      return stop.mark != 0 && !std::ranges::binary_search(work.marks, stop.mark, {}, &plan::Mark::id);
    });
    if (work == PlanWork()) project.plans.erase(id);
  });
}

}  // namespace cairn
