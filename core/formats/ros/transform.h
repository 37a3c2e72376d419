#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/common/geometry.h"

namespace cairn::ros {

struct Vector3 {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// Need not be of unit length. Four zeros, as an unset one arrives, mean no rotation.
struct Quaternion {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;
};

/// Where an inner frame lies in an outer one. It has three dimensions because lasers are mounted upside down.
struct Transform {
  Vector3 translation;
  Quaternion rotation;

  static Transform of(const Pose& pose);

  [[nodiscard]] Vector3 toOuter(const Vector3& inner) const;
  [[nodiscard]] Transform toOuter(const Transform& inner) const;
  [[nodiscard]] Transform inverse() const;
  /// Seen from above: the origin, and the direction that has `bearing_rad` in the inner frame.
  [[nodiscard]] Pose flat(double bearing_rad = 0) const;
  [[nodiscard]] bool isFinite() const;
};

std::string withoutSlash(const std::string& name);

/// The latest transform from each frame to its parent. A leading slash in a frame's name is ignored.
class TransformTree {
 public:
  /// Returns whether the child is new, or has a new parent.
  bool set(const std::string& parent, const std::string& child, const Transform& transform);
  /// Where `inner` lies in `outer`, if the two are connected.
  [[nodiscard]] std::optional<Transform> find(const std::string& outer, const std::string& inner) const;
  /// The frame called `space/name`, or `name`, or else the only one with another prefix.
  [[nodiscard]] std::optional<std::string> frameCalled(const std::string& name, const std::string& space) const;
  /// Nothing if the frame has no child, or several.
  [[nodiscard]] std::optional<std::string> onlyChildOf(const std::string& frame) const;
  /// Whether `inner` is `outer`, or hangs below it.
  [[nodiscard]] bool carries(const std::string& outer, const std::string& inner) const;
  /// The topmost frame above this one, or this one itself.
  [[nodiscard]] std::string rootOf(const std::string& frame) const { return fromRoot(frame).parent; }

 private:
  struct Link {
    std::string parent;
    Transform transform;
  };
  /// The root above a frame, and where the frame lies in it.
  [[nodiscard]] Link fromRoot(const std::string& frame) const;

  std::map<std::string, Link> links_;
};

}  // namespace cairn::ros
