#pragma once

#include <QWidget>

#include "core/formats/log/log_options.h"
#include "core/formats/log/log_preview.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;
class QLineEdit;

namespace cairn {

class ParameterEditor;

/// The layout, the source of odometry, and whatever else suits this kind of log. Controls are named as their options.
class ReadingForm : public QWidget {
  Q_OBJECT

 public:
  /// Edits `options` in place, which must outlive this.
  ReadingForm(Path log, const LogPreview& preview, LogOptions& options, QWidget* parent = nullptr);

 Q_SIGNALS:
  void edited();

 private:
  enum Source { kOwn, kStep, kSpeed, kPoseFile };

  void addLayout();
  void addOdometry(bool is_table);
  QDoubleSpinBox* addNumber(const char* name, double value, double usual);
  void addChoice(const char* name);
  void takeOdometry();
  void showSource();

  Path log_;
  LogOptions& options_;
  QFormLayout* form_;
  QComboBox* source_ = nullptr;
  QDoubleSpinBox* step_ = nullptr;
  QDoubleSpinBox* speed_ = nullptr;
  QLineEdit* pose_file_ = nullptr;
};

}  // namespace cairn
