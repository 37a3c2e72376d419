#include "app/project/range/range_session.h"

#include "app/project/range/project_method.h"
#include "core/common/parallel.h"

namespace cairn::range {

bool RangeSession::Input::operator==(const Input& other) const {
  return id == other.id && name == other.name && log.isSameRun(other.log) && log.size() == other.log.size() &&
         method.settings == other.method.settings && method.model == other.method.model &&
         method.watched_channel == other.method.watched_channel;
}

RangeSession::RangeSession(Workspace& workspace) : workspace_(workspace), lane_(workspace.jobs(), "Picking landmarks") {
  connect(&workspace.document(), &Document::changed, this, [this] { request(!workspace_.document().isInGesture()); });
  connect(&workspace.runs(), &Runs::changed, this, &RangeSession::followRuns);
  connect(&workspace.runs(), &Runs::grew, this, [this] { request(false); });
  request(true);
}

const RunOutcome* RangeSession::find(ItemId id) const {
  const auto found = std::ranges::find(outcomes_, id, &RunOutcome::id);
  return found == outcomes_.end() ? nullptr : &*found;
}

const Analysis* RangeSession::current() const {
  const RunEntry* run = workspace_.runs().current();
  const RunOutcome* outcome = run == nullptr ? nullptr : find(run->id);
  return outcome == nullptr || !outcome->failure.empty() ? nullptr : &outcome->analysis;
}

void RangeSession::watchChannel(size_t channel) {
  watched_channel_ = channel;
  request(true);
}

void RangeSession::followRuns() {
  std::erase_if(outcomes_, [this](const RunOutcome& outcome) {
    const RunEntry* run = workspace_.runs().find(outcome.id);
    return run == nullptr || run->log.empty() ||
           (outcome.failure.empty() && !run->log.isSameRun(outcome.analysis.log()));
  });
  request(true);
  Q_EMIT changed();
}

void RangeSession::request(bool urgently) {
  std::vector<Input> inputs;
  std::vector<Analysis> earlier;
  for (const RunEntry& run : workspace_.runs().all()) {
    if (run.log.empty() || (!run.shown && &run != workspace_.runs().current())) continue;
    inputs.push_back({run.id, run.name, run.log, methodOf(workspace_.project(), run.log.rig())});
    inputs.back().method.watched_channel = watched_channel_;
    earlier.push_back(find(run.id) != nullptr ? find(run.id)->analysis : Analysis());
  }
  if (inputs == requested_) return;
  requested_ = inputs;
  if (urgently) lane_.cancel();
  const auto work = [inputs, earlier](const Progress& progress) -> Result<std::vector<RunOutcome>> {
    return parallelMap(inputs.size(), progress, [&](size_t i, const Progress& own) {
      const auto& [id, name, log, method] = inputs[i];
      RunOutcome outcome{id, name, earlier[i]};
      if (const auto updated = outcome.analysis.update(log, method, own); !updated) {
        outcome.failure = updated.error().what();
        outcome.wants_model =
            method.settings.needsModel() && !method.model && chooseChannels(log.rig(), method.settings);
      }
      return outcome;
    });
  };
  lane_.runNext(work, [this, inputs](Result<std::vector<RunOutcome>> outcomes) {
    if (outcomes) announceLive(*outcomes);
    outcomes_ = outcomes.value_or(std::vector<RunOutcome>());
    for (size_t i = 0; !outcomes && i < inputs.size(); ++i)
      outcomes_.push_back({inputs[i].id, inputs[i].name, {}, outcomes.error().what()});
    Q_EMIT changed();
  });
}

void RangeSession::announceLive(const std::vector<RunOutcome>& outcomes) const {
  for (const RunOutcome& now : outcomes) {
    const RunOutcome* before = now.id < ItemId::kNone ? find(now.id) : nullptr;
    const auto& landmarks = now.analysis.landmarks();
    if (before == nullptr || before->analysis.method().settings != now.analysis.method().settings ||
        landmarks.size() <= before->analysis.landmarks().size())
      continue;
    Q_EMIT workspace_.announced(QString::fromStdString(
        fmt::format("{}: landmark {} at {:.1f} m", now.name, landmarks.size(), landmarks.back().distance_m)));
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
  selection_ = Place{run, chosen.distance_m};
  workspace_.runs().setCurrent(run);
  workspace_.runs().cursor().moveTo(record);
  Q_EMIT selectionChanged();
}

void RangeSession::clearSelection() {
  if (std::exchange(selection_, std::nullopt)) Q_EMIT selectionChanged();
}

const Analysis* RangeSession::pinned() const {
  const RunEntry* run = workspace_.runs().current();
  return pinned_ && run != nullptr && run->log.isSameRun(pinned_->log()) ? &*pinned_ : nullptr;
}

void RangeSession::setPinned(bool pinned) {
  pinned_ = pinned && current() != nullptr ? std::optional(*current()) : std::nullopt;
  Q_EMIT changed();
}

}  // namespace cairn::range
