#include "core/locate/range_map.h"

namespace cairn::locate {

std::unique_ptr<SensorModel> rangeModel(const RangeMap& map, const Rig& rig) {
  if (rig.sensors.empty()) return nullptr;
  return rig.isLaser() && map.source() != MapSource::kSonarRoute ? laserModel(map, rig) : sonarModel(map, rig);
}

}  // namespace cairn::locate
