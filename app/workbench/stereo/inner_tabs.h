#pragma once

#include <QTabWidget>

#include "app/project/stereo/stereo_session.h"
#include "core/stereo/detect/explanation.h"

class QComboBox;
class QLabel;
class QPushButton;

namespace cairn {
class PictureView;
class TableView;
}  // namespace cairn

namespace cairn::stereo {

class MapBrowser;

/// The landmarks as a table, the feature maps, and the neural fields with their controls.
class InnerTabs : public QTabWidget {
  Q_OBJECT

 public:
  explicit InnerTabs(StereoSession& session);

  void present(const std::optional<Explanation>& explanation, std::optional<size_t> selected);

 Q_SIGNALS:
  void landmarkChosen(size_t index);

 private:
  QWidget* makeMapsTab();
  QWidget* makeFieldsTab();
  void showFields();

  StereoSession& session_;
  SnapshotPointer listed_;
  std::optional<Explanation> explanation_;
  TableView* table_;
  MapBrowser* maps_;
  QComboBox* eye_;
  std::array<PictureView*, 2> fields_;
  QPushButton* run_;
  QPushButton* step_;
  QPushButton* leave_;
  QLabel* iteration_;
};

}  // namespace cairn::stereo
