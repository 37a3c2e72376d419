#include "app/project/range/range_session.h"

#include "app/project/range/project_method.h"
#include "core/common/parallel.h"

namespace cairn::range {

bool RangeSession::Input::operator==(const Input& other) const {
  return runs == other.runs && std::ranges::equal(methods, other.methods, isSameMethod);
}

RangeSession::RangeSession(Workspace& workspace)
    : workspace_(workspace),
      picked_(
          workspace.jobs(), "Picking landmarks", [this] { return gather(); }, pick,
          [this] {
            announceLive();
            Q_EMIT changed();
          }) {
  connect(&workspace.runs(), &Runs::changed, this, &RangeSession::changed);
}

RangeSession::Input RangeSession::gather() const {
  Input input{workspace_.runs().inUse()};
  for (const RunEntry& run : input.runs)
    input.methods.emplace_back(methodOf(workspace_.project(), run.log.rig())).watched_channel = watched_channel_;
  return input;
}

std::vector<RunOutcome> RangeSession::pick(const Input& input, const std::vector<RunOutcome>* earlier,
                                           const Progress& progress) {
  return parallelMap(input.runs.size(), progress, [&](size_t i, const Progress& own) {
    const Method& method = input.methods[i];
    RunOutcome outcome{input.runs[i]};
    for (size_t old = 0; earlier != nullptr && old < earlier->size(); ++old) {
      if (outcome.run.continues((*earlier)[old].run)) outcome.analysis = (*earlier)[old].analysis;
    }
    const auto advance = outcome.run.isLive() ? &Analysis::update : &Analysis::finish;
    if (const auto updated = (outcome.analysis.*advance)(outcome.run.log, method, own); !updated) {
      outcome.failure = updated.error().what();
      outcome.wants_model =
          method.settings.needsModel() && !method.model && chooseChannels(outcome.run.log.rig(), method.settings);
    }
    return outcome;
  });
}

std::vector<OutcomePointer> RangeSession::outcomes() const {
  std::vector<OutcomePointer> kept;
  const auto picked = picked_.value();
  for (size_t i = 0; picked && i < picked->size(); ++i) {
    const RunEntry* run = workspace_.runs().find((*picked)[i].run.id);
    if (run != nullptr && run->continues((*picked)[i].run)) kept.emplace_back(picked, &(*picked)[i]);
  }
  return kept;
}

const RunOutcome* RangeSession::find(ItemId id) const {
  for (const OutcomePointer& outcome : outcomes()) {
    if (outcome->run.id == id) return outcome.get();
  }
  return nullptr;
}

const Analysis* RangeSession::current() const {
  const RunEntry* run = workspace_.runs().current();
  const RunOutcome* outcome = run == nullptr ? nullptr : find(run->id);
  return outcome == nullptr || !outcome->failure.empty() ? nullptr : &outcome->analysis;
}

void RangeSession::watchChannel(size_t channel) {
  watched_channel_ = channel;
  workspace_.jobs().refresh();
}

void RangeSession::announceLive() {
  for (const OutcomePointer& before : std::exchange(announced_, outcomes())) {
    const RunOutcome* now = before->run.isLive() ? find(before->run.id) : nullptr;
    if (now == nullptr || before->analysis.method().settings != now->analysis.method().settings) continue;
    const auto& landmarks = now->analysis.landmarks();
    if (landmarks.size() <= before->analysis.landmarks().size()) continue;
    Q_EMIT workspace_.announced(QString::fromStdString(
        fmt::format("{}: landmark {} at {:.1f} m", now->run.name, landmarks.size(), landmarks.back().distance_m)));
  }
}

std::optional<size_t> RangeSession::selected() const {
  const Analysis* analysis = current();
  if (analysis == nullptr || !selection_ || selection_->run != workspace_.runs().current()->id) return std::nullopt;
  const auto& landmarks = analysis->landmarks();
  const double slack_m = analysis->method().settings.spacing_m;
  const auto* found = std::ranges::lower_bound(landmarks, selection_->distance_m - slack_m, {}, &Landmark::distance_m);
  if (found != landmarks.end() && found + 1 != landmarks.end() && found[1].distance_m == selection_->distance_m)
    ++found;
  if (found == landmarks.end() || found->distance_m > selection_->distance_m + slack_m) return std::nullopt;
  return found - landmarks.begin();
}

void RangeSession::select(ItemId run, size_t landmark) {
  const RunOutcome* outcome = find(run);
  if (outcome == nullptr || landmark >= outcome->analysis.landmarks().size()) return;
  const Landmark chosen = outcome->analysis.landmarks()[landmark];
  const size_t record = outcome->analysis.recordOf(chosen);
  selection_ = Selection{run, chosen.distance_m};
  workspace_.runs().setCurrent(run);
  workspace_.runs().cursor().moveTo(record);
  Q_EMIT selectionChanged();
}

void RangeSession::clearSelection() {
  if (std::exchange(selection_, std::nullopt)) Q_EMIT selectionChanged();
}

const Analysis* RangeSession::kept() const {
  const RunEntry* run = workspace_.runs().current();
  return kept_ && run != nullptr && run->log.isSameRun(kept_->log()) ? &*kept_ : nullptr;
}

void RangeSession::setKept(bool kept) {
  kept_ = kept && current() != nullptr ? std::optional(*current()) : std::nullopt;
  workspace_.jobs().refresh();
  Q_EMIT changed();
}

}  // namespace cairn::range
