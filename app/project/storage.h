#pragma once

#include <QTimer>

#include "app/project/document.h"
#include "app/project/draft_folder.h"
#include "app/project/jobs.h"

namespace cairn {

/// Opens and saves the document, and keeps a draft of unsaved work that is at most about a second old.
class Storage : public QObject {
  Q_OBJECT

 public:
  Storage(Document& document, Jobs& jobs);

  /// The methods whose settings are checked when a project is opened.
  void addTuning(const Tuning& tuning) { tunings_.push_back(&tuning); }

  /// Empty until it is saved.
  [[nodiscard]] const Path& file() const { return file_; }
  /// After a failure of any of these, the document and its file are as they were.
  [[nodiscard]] Result<void> open(const Path& file);
  /// What another window has saved to the same file meanwhile is taken in, as one undo step. If both changed the
  /// same thing, it fails.
  [[nodiscard]] Result<void> saveAs(const Path& file);
  [[nodiscard]] Result<void> recover(std::unique_ptr<DraftFolder> abandoned);
  void startAnew();

  /// An empty folder for files that Cairn makes for the project, such as a demo's data or a trained model.
  /// Saving copies it beside the project's file, if an item names a file in it.
  [[nodiscard]] Result<Path> newDataFolder(const std::string& name) const { return drafts_->newDataFolder(name); }

 Q_SIGNALS:
  void fileChanged();
  void draftFailed(const QString& why);

 private:
  void adopt(Project project, Path file, std::string saved_text);
  void saveMerged(const std::string& ours, const std::string& theirs);
  void writeDraft();

  Document& document_;
  std::vector<const Tuning*> tunings_;
  Path file_;
  /// The project that this window last read from that file or wrote to it, as projectText() gives it.
  std::string saved_text_;
  std::shared_ptr<DraftFolder> drafts_ = std::make_shared<DraftFolder>();
  QTimer draft_due_;
  JobLane draft_lane_;
};

}  // namespace cairn
