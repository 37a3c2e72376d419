#include "app/workbench/log_options_dialog.h"

#include <QPointer>
#include <map>
#include <set>

#include "app/workbench/import/import_dialog.h"
#include "app/workbench/main_window.h"
#include "core/formats/log/log_proposal.h"
#include "core/formats/log/table_source.h"
#include "core/formats/text/qt_text.h"

namespace cairn {
namespace {

void setLogOptions(Project& project, ItemId run, const Values& values) {
  Item* item = project.find(run);
  if (item == nullptr) return;
  const Item wanted = runItem(item->file(), values);
  item->files = wanted.files;
  item->options = wanted.options;
}

/// A run that failed to load, and that the user can explain.
struct UnreadRun {
  Item item;
  std::string failure;
  /// Its columns' titles, or its topics. Files that agree in these share an answer.
  std::vector<std::string> shape;
};

std::vector<UnreadRun> explainableAmong(std::vector<UnreadRun> runs) {
  // A recording explains itself.
  std::erase_if(runs, [](const UnreadRun& run) {
    return isPresent(rigFileFor(logFileIn(run.item.file()))) || !wantsExplaining(run.item.file(), run.failure);
  });
  for (UnreadRun& run : runs) {
    const LogPreview preview = previewLog(run.item.file()).value_or(CarmenPreview());
    if (const auto* table = std::get_if<TablePreview>(&preview)) run.shape = table->titles;
    if (const auto* bag = std::get_if<BagPreview>(&preview)) run.shape = {ros::listed(bag->topics)};
  }
  // A table of poses is likely to be taken up by the answer for another.
  std::ranges::stable_partition(runs, [](const UnreadRun& run) { return !holdsOnlyPoses(run.item.file()); });
  return runs;
}

/// Opens the dialog for each new run that needs explaining, whichever page is in view.
class ImportFlow : public QObject {
 public:
  explicit ImportFlow(MainWindow& window) : QObject(&window), window_(window), workspace_(window.workspace()) {
    connect(&workspace_.runs(), &Runs::changed, this, &ImportFlow::look, Qt::QueuedConnection);
  }

 private:
  void look() {
    const Project& project = workspace_.project();
    std::erase_if(judged_, [&](const auto& known) { return !holds(known.first, known.second); });
    std::erase_if(waiting_, [&](const UnreadRun& run) { return !holds(run.item.id, run.item.file()); });
    if (dialog_ && waiting_.empty()) dialog_->reject();
    std::vector<UnreadRun> unread;
    for (const RunEntry& run : workspace_.runs().all()) {
      const Item* item = project.find(run.id);
      if (item == nullptr || judged_.contains(run.id)) continue;
      // Files that were opened together are asked about together.
      if (dialog_ || (run.failure.empty() && run.log.empty())) return;
      unread.push_back({*item, run.failure});
    }
    for (const UnreadRun& run : unread) judged_[run.item.id] = run.item.file();
    std::erase_if(unread, [](const UnreadRun& run) { return run.failure.empty(); });
    if (unread.empty()) return;
    workspace_.perform(
        "Looking at the files", [unread](const Progress&) { return explainableAmong(unread); },
        [this](const std::vector<UnreadRun>& runs) {
          waiting_.insert(waiting_.end(), runs.begin(), runs.end());
          askAboutNext({});
        });
  }

  [[nodiscard]] bool holds(ItemId id, const Path& file) const {
    const Item* item = workspace_.project().find(id);
    return item != nullptr && item->file() == file;
  }

  // The dialog is not modal, since a robot's stop button must stay within reach.
  void askAboutNext(const Values& last_answer) {
    if (dialog_ || waiting_.empty()) return;
    const Item& item = waiting_.front().item;
    const Values own = logValuesOf(item);
    auto* dialog = new ImportDialog(item.file(), own.empty() ? last_answer : own, &window_, own.empty());
    dialog_ = dialog;
    connect(dialog, &QDialog::finished, this, [this, dialog, id = item.id](int result) {
      dialog_.clear();
      dialog->deleteLater();
      if (result == QDialog::Accepted && !waiting_.empty() && waiting_.front().item.id == id) {
        askAboutNext(share(dialog->options()));
      } else {
        waiting_.clear();
      }
      look();
    });
    dialog->show();
  }

  /// Gives the answer to the run that was asked about, and to those like it. Returns what the next may begin with.
  Values share(Values answer) {
    const UnreadRun asked = waiting_.front();
    const auto pose_file = [options =
                                LogOptions::schema().changed({}, answer).value_or(LogOptions())](const Item& log) {
      return options.pose_file.empty() ? Path() : absolutePath(options.poseFileFor(log.file()));
    };
    std::vector<ItemId> answered;
    std::set<Path> pose_files;
    std::erase_if(waiting_, [&](const UnreadRun& run) {
      // One table of poses cannot serve two runs.
      const Path poses = pose_file(run.item);
      if (run.shape != asked.shape || (!poses.empty() && !pose_files.insert(poses).second)) return false;
      answered.push_back(run.item.id);
      return true;
    });
    workspace_.document().edit("Say how " + toQt(asked.item.name) + " is read", [&](Project& project) {
      for (const ItemId id : answered) setLogOptions(project, id, answer);
      for (const Item& item : std::vector(project.items)) {
        if (item.kind == kRunKind && judged_.contains(item.id) && pose_files.contains(absolutePath(item.file())) &&
            workspace_.runs().logOf(item) == nullptr) {
          project.remove(item.id);
        }
      }
    });
    std::erase_if(waiting_, [&](const UnreadRun& run) { return !holds(run.item.id, run.item.file()); });
    workspace_.runs().setCurrent(asked.item.id);
    answer.erase("pose-file");
    answer.erase("pose-columns");
    return !waiting_.empty() && waiting_.front().shape == asked.shape ? answer : Values();
  }

  MainWindow& window_;
  Workspace& workspace_;
  std::map<ItemId, Path> judged_;
  /// The first is the one in the dialog.
  std::vector<UnreadRun> waiting_;
  QPointer<ImportDialog> dialog_;
};

void addImportFlow(MainWindow& window) { new ImportFlow(window); }

const WindowPart kImportFlow(addImportFlow);

}  // namespace

void askForLogOptions(QWidget* parent, Workspace& workspace, ItemId run) {
  const Item* found = workspace.project().find(run);
  if (found == nullptr) return;
  const std::string name = found->name;
  const auto values = ImportDialog::ask(parent, found->file(), logValuesOf(*found));
  if (!values || workspace.project().find(run) == nullptr) return;
  workspace.document().edit("Change how " + toQt(name) + " is read",
                            [&](Project& project) { setLogOptions(project, run, *values); });
}

}  // namespace cairn
