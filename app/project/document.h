#pragma once

#include <QUndoStack>

#include "app/project/project.h"

namespace cairn {

/// The open project, and its history. Every change goes through edit(), and so can be undone.
class Document : public QObject {
  Q_OBJECT

 public:
  [[nodiscard]] const Project& project() const { return *project_; }
  /// Never changes, so a job may keep it.
  [[nodiscard]] std::shared_ptr<const Project> snapshot() const { return project_; }

  /// One undo step, called `what`; none if nothing changes.
  void edit(const QString& what, const std::function<void(Project&)>& change);
  ItemId add(const Item& item);
  void tune(const Tuning& tuning, const Values& changes);

  /// For what follows from the data and not from the user: it is no step, and must be made again after an undo.
  void amend(const std::function<void(Project&)>& change);

  /// All edits between these two, as of one drag, are a single step.
  void beginGesture();
  void endGesture() { gesture_ = 0; }
  [[nodiscard]] bool isInGesture() const { return gesture_ != 0; }

  /// Starts over, with no history.
  void replace(Project project);
  /// Counts the times that it has.
  [[nodiscard]] int generation() const { return generation_; }

  [[nodiscard]] QUndoStack& history() { return history_; }
  [[nodiscard]] bool isModified() const { return !history_.isClean(); }

 Q_SIGNALS:
  void changed();
  /// Before changed(), when ids begin to mean other things.
  void replaced();

 private:
  class Step;

  void show(std::shared_ptr<const Project> project);

  std::shared_ptr<const Project> project_ = std::make_shared<const Project>();
  QUndoStack history_;
  int generation_ = 0;
  int last_id_ = 0;
  int gesture_ = 0;
  int gesture_count_ = 0;
};

}  // namespace cairn
