#pragma once

#include <QObject>

#include "app/project/workspace.h"

class QMenu;
class QWidget;

namespace cairn {

/// New, open, save and recover, with the questions that keep them from losing work.
class ProjectActions : public QObject {
 public:
  ProjectActions(Workspace& workspace, QWidget& window);

  void startAnew();
  /// Fails only if the file does; the user may also just decline.
  [[nodiscard]] Result<void> open(const Path& file);
  /// These return whether the work is now saved.
  bool save();
  bool saveAs();
  /// Returns whether the document may be dropped.
  bool askToSave();
  /// Offers the work that a killed program left, if there is any. Returns whether it was taken.
  bool offerRecovery();

  void listRecentFiles(QMenu& menu, const std::function<void(const Path&)>& open) const;
  static void remember(const Path& file);

 private:
  bool saveTo(const Path& file);

  Workspace& workspace_;
  QWidget& window_;
};

}  // namespace cairn
