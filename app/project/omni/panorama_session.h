#pragma once

#include <QObject>

#include "app/project/derived.h"
#include "app/project/omni/study.h"
#include "app/project/workspace.h"

namespace cairn::omni {

/// Keeps the study of the chosen image set up to date with the project's settings.
class PanoramaSession : public QObject {
  Q_OBJECT

 public:
  explicit PanoramaSession(Workspace& workspace);

  /// Never null. While a job runs it is the one from before.
  [[nodiscard]] std::shared_ptr<const Study> study() const { return study_.value() ? study_.value() : no_study_; }
  /// Counts the set's images.
  [[nodiscard]] Cursor& cursor() { return cursor_; }

  /// Null if the project has no image set.
  [[nodiscard]] const Item* item() const { return workspace_.chosen(kImageSetKind); }
  [[nodiscard]] SetOptions options() const;
  /// The mirror as found, with the user's newest edits, which the study may not have caught up with.
  [[nodiscard]] std::optional<Mirror> mirror() const;

  /// Each of these is one step to undo.
  void editOptions(const QString& what, const std::function<void(SetOptions&)>& change);
  void adjustMirror(const Values& changes);
  void findMirrorAgain();
  [[nodiscard]] Result<void> useMirrorFile(const Path& path);
  void toggleTaught(size_t image);

  /// Reads the files anew, as after a cancelled job or a repaired file.
  void startAgain() { study_.request(); }
  /// Adds the simulated corridor to the project.
  void startDemo();

 Q_SIGNALS:
  void changed();

 private:
  [[nodiscard]] const Item* teacher();
  [[nodiscard]] StudyRequest gather();
  void showStudy();

  Workspace& workspace_;
  /// The set with poses that was looked at last.
  ItemId teacher_ = ItemId::kNone;
  /// Says why there is none, if a job was stopped.
  std::shared_ptr<const Study> no_study_ = std::make_shared<const Study>();
  Cursor cursor_;
  /// Where the cursor goes once the set has loaded.
  std::optional<size_t> first_image_;
  Derived<StudyRequest, Study> study_;
};

}  // namespace cairn::omni
