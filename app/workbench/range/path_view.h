#pragma once

#include "core/range/analysis.h"
#include "widgets/canvas.h"

namespace cairn::range {

/// The run from above, by its odometry. Only the readings near the cursor are drawn, since drift would smear the rest.
class PathView : public Canvas {
  Q_OBJECT

 public:
  PathView();

  /// May be null.
  void setAnalysis(const Analysis* analysis);
  void setRecord(size_t record);
  void setSelected(std::optional<size_t> landmark);

 Q_SIGNALS:
  void landmarkClicked(size_t landmark);
  void recordClicked(size_t record);

 private:
  /// Records [first, end).
  [[nodiscard]] std::pair<size_t, size_t> recordsWithin(double travel_m) const;
  [[nodiscard]] std::pair<size_t, size_t> landmarksNearby() const;
  [[nodiscard]] QPointF placeOf(size_t record) const;
  void paintReadings(QPainter& painter, const Viewport& viewport) const;
  void paintRun(QPainter& painter, const Viewport& viewport) const;
  void click(QPointF scene);

  Analysis analysis_;
  size_t record_ = 0;
  std::optional<size_t> selected_;
};

}  // namespace cairn::range
