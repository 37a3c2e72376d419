#pragma once

#include <QObject>
#include <map>

#include "core/common/geometry.h"

namespace cairn {

/// What another page wants drawn on the floor plan, in the plan's metres.
struct PlanLayer {
  struct Spot {
    Point place;
    std::optional<double> heading_rad;
    /// Drawn as a circle.
    double sigma_m = 0;
    std::string label;
    /// Where the live robot is, known better than its odometry tells.
    bool is_robot = false;
  };

  std::vector<Spot> spots;
  std::vector<std::vector<Point>> lines;
  bool simulated = false;
};

class PlanLayers : public QObject {
  Q_OBJECT

 public:
  /// The name is its entry in the legend. An empty layer is removed.
  void set(const std::string& name, PlanLayer layer) {
    if (layer.spots.empty() && layer.lines.empty()) {
      if (layers_.erase(name) == 0) return;
    } else {
      layers_[name] = std::move(layer);
    }
    Q_EMIT changed();
  }
  [[nodiscard]] const std::map<std::string, PlanLayer>& all() const { return layers_; }

 Q_SIGNALS:
  void changed();

 private:
  std::map<std::string, PlanLayer> layers_;
};

}  // namespace cairn
