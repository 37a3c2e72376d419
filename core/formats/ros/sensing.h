#pragma once

#include <span>

#include "core/common/rig.h"
#include "core/formats/ros/messages.h"
#include "core/formats/text/heading.h"

// How each kind of range message becomes sensors and readings. A reading is a range, or infinite where the sensor
// said that nothing is within reach, or NaN where it may as well be too near or broken.
namespace cairn::ros {

float readingOf(const Range& range);

/// For a driver that sends its ranges in another unit. Its limits may be in that unit too, or in metres.
void convertToMetres(Range& range, const Scale& unit);
void convertToMetres(LaserScan& scan, const Scale& unit);
void convertToMetres(PointCloud& cloud, const Scale& unit);

/// The scan whose beams stand for a run's, among its first scans. A laser that is spinning up sends odd ones.
const LaserScan& usualScan(std::span<const LaserScan> scans);

/// A sensor for each beam, for a laser that lies at `mount` on the robot. Throws Error.
Rig laserRig(const LaserScan& scan, const Transform& mount);
/// The readings along the beams of `usual`. Some lasers change their number of beams from scan to scan.
void readLaser(const LaserScan& scan, const LaserScan& usual, std::span<float> ranges_m);

/// The built-in layout on whose beams the points lie; failing that, a sensor at the cloud's origin toward each point.
/// Throws Error.
Rig cloudRig(const PointCloud& cloud, const Transform& mount);
void readCloud(const PointCloud& cloud, const Transform& mount, const Rig& rig, std::span<float> ranges_m);

}  // namespace cairn::ros
