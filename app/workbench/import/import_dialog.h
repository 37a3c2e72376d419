#pragma once

#include <QDialog>

#include "app/project/jobs.h"
#include "core/formats/log/log_options.h"
#include "core/formats/log/log_preview.h"

class QLabel;
class QTabWidget;
class QVBoxLayout;

namespace cairn {

class Banner;
class ColumnGrid;

/// Shows the start of a log, and lets the user say how it is to be read, beginning with a proposal. Each change is
/// tried on the whole file.
class ImportDialog : public QDialog {
  Q_OBJECT

 public:
  /// Both sets of values are LogOptions'. Nothing if the user cancels.
  static std::optional<Values> ask(QWidget* parent, const Path& log, const Values& options);

  /// `options` are LogOptions'. Unless `proposes` is set, a proposal is made only if there are none.
  ImportDialog(Path log, const Values& options, QWidget* parent = nullptr, bool proposes = false);

  [[nodiscard]] Values options() const { return options_.changes(); }
  /// Whether the verdict on the present options is still to come.
  [[nodiscard]] bool isBusy() const { return !jobs_.isIdle(); }

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void showPreview();
  QWidget* makeGrids(const TablePreview& table);
  QWidget* makeTopicList(const BagPreview& bag);
  void showPoseFile();
  void tryOptions();
  void showVerdict(const Result<QString>& verdict);
  void loadMapping();
  void saveMapping();

  Path log_;
  LogOptions options_;
  std::optional<LogPreview> preview_;
  bool shows_proposal_ = false;
  std::string shown_pose_file_;

  QVBoxLayout* column_;
  QWidget* body_;
  QTabWidget* tabs_ = nullptr;
  ColumnGrid* pose_grid_ = nullptr;
  QLabel* verdict_;
  Banner* problem_;
  QPushButton* open_ = nullptr;

  Jobs jobs_;
  JobLane lane_{jobs_, "Reading a log"};
  JobLane pose_lane_{jobs_, "Reading poses"};
};

}  // namespace cairn
