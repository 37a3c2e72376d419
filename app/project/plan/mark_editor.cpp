#include "app/project/plan/mark_editor.h"

#include "core/formats/plan/mark_file.h"
#include "core/formats/text/qt_text.h"

namespace cairn::plan {

MarkEditor::MarkEditor(Workspace& workspace, const PlanSession& session, range::RangeSession& ranges)
    : workspace_(workspace), store_(workspace.plans()), session_(session), ranges_(ranges) {
  connect(&store_, &PlanStore::changed, this, &MarkEditor::dropVanished);
  connect(&ranges_, &range::RangeSession::selectionChanged, this, [this] {
    if (ranges_.selected()) select({});
  });
  dropVanished();
}

void MarkEditor::dropVanished() {
  std::set<int> kept = std::exchange(plan_, store_.id()) == store_.id() ? selection_ : std::set<int>();
  std::erase_if(kept, [this](int id) { return !std::ranges::binary_search(store_.work().marks, id, {}, &Mark::id); });
  select(kept);
}

void MarkEditor::select(std::set<int> ids) {
  if (ids == selection_) return;
  selection_ = std::move(ids);
  if (!selection_.empty()) ranges_.clearSelection();
  Q_EMIT selectionChanged();
}

const Mark* MarkEditor::single() const {
  const std::vector<Mark>& marks = store_.work().marks;
  const auto found = selection_.size() == 1 ? std::ranges::find(marks, *selection_.begin(), &Mark::id) : marks.end();
  return found == marks.end() ? nullptr : &*found;
}

void MarkEditor::add(Pixel at, Mark::Kind kind) {
  int id = 0;
  store_.edit("Add a mark", [&](PlanWork& work) { id = addMark(work.marks, {.at = at, .kind = kind}); });
  select({id});
}

bool MarkEditor::markRobot() {
  const auto pose = session_.robotPose();
  if (pose) add(store_.frame()->toPixel(pose->position));
  return pose.has_value();
}

Result<void> MarkEditor::importFrom(const Path& path) {
  return guarded([&] {
    if (!store_.hasScale())
      throw Error("{}: marks are in metres, so open a plan and set its scale first", path.string());
    const Frame frame = *store_.frame();
    const auto key_of = [&](const Mark& mark) {
      const Point place = frame.toWorld(mark.at);
      return std::tuple(rounded(place.x_m, 4), rounded(place.y_m, 4), mark.kind, mark.name, mark.note);
    };
    const std::vector<Mark> read = orThrow(loadMarks(path, frame));
    std::set<int> added;
    store_.edit("Import marks", [&](PlanWork& work) {
      std::set<decltype(key_of({}))> present;
      for (const Mark& mark : work.marks) present.insert(key_of(mark));
      for (const Mark& mark : read) {
        if (!present.contains(key_of(mark))) added.insert(addMark(work.marks, mark));
      }
    });
    Q_EMIT workspace_.announced(
        toQt(fmt::format("Added {} marks; {} were there already.", added.size(), read.size() - added.size())));
    select(added);
  });
}

void MarkEditor::changeSelected(const QString& what, const std::function<void(Mark&)>& change) {
  store_.edit(what, [&](PlanWork& work) {
    for (Mark& mark : work.marks) {
      if (selection_.contains(mark.id)) change(mark);
    }
  });
}

void MarkEditor::removeSelected() {
  store_.edit("Delete marks", [this](PlanWork& work) {
    std::erase_if(work.marks, [this](const Mark& mark) { return selection_.contains(mark.id); });
  });
}

std::optional<Pixel> MarkEditor::selectedLandmark() const {
  const auto index = ranges_.selected();
  const PlacedRun* run = session_.current();
  if (!index || run == nullptr) return std::nullopt;
  return store_.frame()->toPixel(
      run->outing.path.poseAfter(ranges_.current()->landmarks()[*index].distance_m).position);
}

void MarkEditor::judgeSelectedLandmark(Mark::Kind verdict) {
  const auto at = selectedLandmark();
  if (!at) return;
  const double same_px = workspace_.project().settingsOf<Settings>(tuning()).along_m / 2 / store_.frame()->m_per_px;
  int id = 0;
  store_.edit(verdict == Mark::Kind::kAccepted ? "Accept a landmark" : "Reject a landmark", [&](PlanWork& work) {
    const auto earlier = std::ranges::find_if(work.marks, [&](const Mark& mark) {
      return mark.kind != Mark::Kind::kMade && pixelsBetween(mark.at, *at) <= same_px;
    });
    if (earlier != work.marks.end()) earlier->kind = verdict;
    id = earlier != work.marks.end() ? earlier->id : addMark(work.marks, {.at = *at, .kind = verdict});
  });
  select({id});
}

}  // namespace cairn::plan
