#pragma once

#include "app/project/runs.h"
#include "app/project/storage.h"

namespace cairn {

class PlanLayers;
class PlanStore;
namespace devices {
class Robots;
}

/// What all pages of one window work on, without any widgets.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();
  ~Workspace() override;

  [[nodiscard]] Jobs& jobs() { return jobs_; }
  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] const Project& project() const { return document_.project(); }
  [[nodiscard]] Storage& storage() { return storage_; }
  [[nodiscard]] Runs& runs() { return runs_; }
  [[nodiscard]] PlanStore& plans() { return *plans_; }
  [[nodiscard]] PlanLayers& layers() { return *layers_; }
  [[nodiscard]] devices::Robots& robots() { return *robots_; }

  void fail(const Error& error) { Q_EMIT failed(QString::fromUtf8(error.what())); }

  /// Makes this the item of its kind that is looked at, and brings up its page.
  void choose(ItemId id);
  /// Adds and chooses it. If the project has an item with the same source, chooses that.
  ItemId addAndChoose(const Item& item);
  /// The one that was chosen last, or else the first; null if the project has none of this kind.
  [[nodiscard]] const Item* chosen(std::string_view kind) const;

  /// A job that the user asked for, which ends in an edit. `work(progress)` runs off the window's thread, owns what it
  /// reads and throws Error, which the user is shown. `apply` then gets what it returned. The job is dropped if another
  /// of this title starts, if another project is opened, and as soon as `is_wanted`, if given, says no.
  template <class Work, class Apply>
  void perform(const QString& title, Work work, Apply apply, std::function<bool()> is_wanted = {}) {
    using Outcome = Result<std::invoke_result_t<Work, const Progress&>>;
    laneFor(title, std::move(is_wanted))
        .run([work = std::move(work)](const Progress& progress) { return Outcome(work(progress)); },
             [this, apply = std::move(apply)](const Outcome& outcome) {
               const auto done = outcome.and_then([&](const auto& made) { return guarded([&] { apply(made); }); });
               if (!done) fail(done.error());
             });
  }

  /// One undo step that adds items. `add` returns the one to choose afterwards.
  void addAndChoose(const QString& what, const std::function<ItemId(Project&)>& add);

 Q_SIGNALS:
  void itemChosen(cairn::ItemId id);
  /// Anyone may emit these: a line for the status bar, and a failure that the user must see.
  void announced(const QString& text);
  void failed(const QString& text);

 private:
  class Task;

  JobLane& laneFor(const QString& title, std::function<bool()> is_wanted);

  Jobs jobs_;
  Document document_;
  Storage storage_;
  Runs runs_;
  std::map<std::string, ItemId, std::less<>> chosen_;
  std::unique_ptr<PlanStore> plans_;
  std::unique_ptr<PlanLayers> layers_;
  std::unique_ptr<devices::Robots> robots_;
  std::map<QString, std::unique_ptr<Task>> tasks_;
};

/// For Workspace::perform(): true while `gather` returns what it does now.
template <class Gather>
std::function<bool()> whileUnchanged(Gather gather) {
  return [gather, first = gather()] { return gather() == first; };
}

}  // namespace cairn
