#include "app/project/runs.h"

#include "core/common/log_survey.h"

namespace cairn {
namespace {

constexpr double kWalkingSpeedMPerS = 0.4;

Result<LoadedLog> loadAndSurvey(const Item& item, const Progress& progress) {
  return loadRun(item, progress).map([](LoadedLog loaded) {
    for (std::string& suspicion : survey(loaded.log).suspicions) loaded.notes.push_back(std::move(suspicion));
    return loaded;
  });
}

Cursor::Sequence sequenceOf(const RangeLog& log, bool live) {
  const Column<double>& times_s = log.timesS();
  const double timed_s = times_s.empty() ? 0 : times_s.back() - times_s.front();
  const double duration_s = timed_s > 0 ? timed_s : std::max(log.lengthM() / kWalkingSpeedMPerS, 1.0);
  const auto describe = [log](size_t record) {
    const QString place = QString("record %1 · %2 m").arg(record).arg(log.travelM()[record], 0, 'f', 2);
    return log.timesS().empty()
               ? place
               : place + QString(" · %1 s").arg(log.timesS()[record] - log.timesS().front(), 0, 'f', 1);
  };
  return {log.size(), static_cast<double>(log.size()) / duration_s, describe, live};
}

}  // namespace

Item runItem(const Path& file, Values options) {
  Item item = Item::ofFile(kRunKind, file, std::move(options));
  item.name = nameOfLog(item.file());
  // A file must be named among the files, to be found again after the project has moved.
  for (const char* name : {"layout", "mapping", "pose-file"}) {
    const auto option = item.options.find(name);
    if (option == item.options.end() || isBuiltInLayout(toText(option->second)) || toText(option->second).empty())
      continue;
    // A relative pose file lies beside the log, and moves with it.
    if (option->first == "pose-file" && Path(toText(option->second)).is_relative()) continue;
    item.files[name] = absolutePath(toText(option->second));
    item.options.erase(option);
  }
  return item;
}

Values logValuesOf(const Item& item) {
  Values values = item.options;
  for (const auto& [role, file] : item.files) {
    if (role != "file") values[role] = file.string();
  }
  return values;
}

Result<LoadedLog> loadRun(const Item& item, const Progress& progress) {
  return guarded([&] {
    const LogOptions options = orThrow(LogOptions::schema().changed({}, logValuesOf(item)), item.name);
    const LoadedLog loaded = orThrow(loadLog(item.file(), options, progress));
    orThrow(checkMoves(loaded.log), item.file().string());
    return loaded;
  });
}

Runs::Runs(Document& document, Jobs& jobs)
    : jobs_(jobs), loader_(document, jobs, kRunKind, "Reading a log", loadAndSurvey, [this] { gather(); }) {
  gather();
}

const RunEntry* Runs::find(ItemId id) const {
  const auto found = std::ranges::find(entries_, id, &RunEntry::id);
  return found == entries_.end() ? nullptr : &*found;
}

const RunEntry* Runs::currentWithRecords() const {
  return current() != nullptr && !current()->log.empty() ? current() : nullptr;
}

std::vector<RunEntry> Runs::inUse() const {
  std::vector<RunEntry> used;
  std::ranges::copy_if(entries_, std::back_inserter(used),
                       [this](const RunEntry& run) { return !run.log.empty() && (run.shown || run.id == current_); });
  return used;
}

void Runs::setCurrent(ItemId id) {
  if (id == current_ || find(id) == nullptr) return;
  current_ = RunId(id);
  gather();
}

RunId Runs::addLive(std::string name, std::shared_ptr<FrameFeed> frames, std::shared_ptr<PanTiltHead> head) {
  const RunId id(ItemId{-++live_count_});
  live_.push_back({.id = id, .name = std::move(name), .frames = std::move(frames), .head = std::move(head)});
  current_ = id;
  gather();
  return id;
}

void Runs::publish(ItemId id, const RangeLog& log) {
  for (auto* entries : {&live_, &entries_}) {
    const auto entry = std::ranges::find(*entries, id, &RunEntry::id);
    if (entry != entries->end()) entry->log = log;
  }
  jobs_.refresh(Pace::kKeepUp);
  if (id == current_) updateCursor();
  Q_EMIT grew();
}

void Runs::place(ItemId id, const Column<MapPose>& map_poses) {
  for (auto* entries : {&live_, &entries_}) {
    const auto entry = std::ranges::find(*entries, id, &RunEntry::id);
    if (entry != entries->end()) entry->map_poses = map_poses;
  }
  jobs_.refresh(Pace::kKeepUp);
}

void Runs::setDevices(ItemId id, std::shared_ptr<FrameFeed> frames, std::shared_ptr<PanTiltHead> head) {
  const auto entry = std::ranges::find(live_, id, &RunEntry::id);
  if (entry == live_.end()) return;
  entry->frames = std::move(frames);
  entry->head = std::move(head);
  gather();
}

void Runs::removeLive(ItemId id) {
  if (std::erase_if(live_, [id](const RunEntry& entry) { return entry.id == id; }) > 0) gather();
}

void Runs::gather() {
  const std::vector<RunEntry> before = std::exchange(entries_, {});
  for (const Item& item : loader_.items()) {
    RunEntry& entry = entries_.emplace_back(RunEntry{RunId(item.id), item.name, item.shown});
    entry.failure = loader_.failure(&item);
    const LoadedLog* loaded = loader_.find(&item);
    if (loaded == nullptr) continue;
    entry.log = loaded->log;
    entry.notes = loaded->notes;
    const auto same = std::ranges::find_if(before, [&](const RunEntry& old) { return entry.continues(old); });
    entry.map_poses = same != before.end() ? same->map_poses : Column<MapPose>(loaded->map_poses);
  }
  entries_.insert(entries_.end(), live_.begin(), live_.end());
  if (current() == nullptr) current_ = entries_.empty() ? RunId() : entries_.front().id;
  jobs_.refresh();
  updateCursor();
  Q_EMIT changed();
}

void Runs::updateCursor() {
  const RunEntry* entry = current();
  cursor_.setSequence(entry == nullptr ? Cursor::Sequence() : sequenceOf(entry->log, entry->isLive()));
}

}  // namespace cairn
