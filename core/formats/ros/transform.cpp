#include "core/formats/ros/transform.h"

#include <Eigen/Geometry>
#include <set>
#include <utility>

namespace cairn::ros {
namespace {

constexpr size_t kMostFrames = 10'000;
// Also ends the climb in a tree that has a loop.
constexpr int kDeepestFrame = 64;

Eigen::Quaterniond unitRotation(const Quaternion& q) {
  const Eigen::Quaterniond rotation(q.w, q.x, q.y, q.z);
  return rotation.squaredNorm() == 0 ? Eigen::Quaterniond::Identity() : rotation.normalized();
}

Quaternion plainRotation(const Eigen::Quaterniond& q) { return {q.x(), q.y(), q.z(), q.w()}; }

}  // namespace

std::string withoutSlash(const std::string& name) { return name.starts_with('/') ? name.substr(1) : name; }

Transform Transform::of(const Pose& pose) {
  const Point half = unitVector(pose.heading_rad / 2);
  return {{pose.position.x_m, pose.position.y_m, 0}, {0, 0, half.y_m, half.x_m}};
}

Vector3 Transform::toOuter(const Vector3& inner) const {
  const Eigen::Vector3d turned = unitRotation(rotation) * Eigen::Vector3d(inner.x, inner.y, inner.z);
  return {translation.x + turned.x(), translation.y + turned.y(), translation.z + turned.z()};
}

Transform Transform::toOuter(const Transform& inner) const {
  return {toOuter(inner.translation), plainRotation(unitRotation(rotation) * unitRotation(inner.rotation))};
}

Transform Transform::inverse() const {
  const Transform back{{}, plainRotation(unitRotation(rotation).conjugate())};
  return {back.toOuter(Vector3{-translation.x, -translation.y, -translation.z}), back.rotation};
}

Pose Transform::flat(double bearing_rad) const {
  const Vector3 ahead = Transform{{}, rotation}.toOuter(Vector3{std::cos(bearing_rad), std::sin(bearing_rad), 0});
  return {{translation.x, translation.y}, std::atan2(ahead.y, ahead.x)};
}

bool Transform::isFinite() const {
  return std::isfinite(translation.x + translation.y + translation.z + rotation.x + rotation.y + rotation.z +
                       rotation.w);
}

bool TransformTree::set(const std::string& parent, const std::string& child, const Transform& transform) {
  const std::string name = withoutSlash(child);
  if (!transform.isFinite() || (links_.size() >= kMostFrames && !links_.contains(name))) return false;
  Link& link = links_[name];
  const std::string old_parent = std::exchange(link.parent, withoutSlash(parent));
  link.transform = transform;
  return link.parent != old_parent;
}

TransformTree::Link TransformTree::fromRoot(const std::string& frame) const {
  Link climbed{withoutSlash(frame), {}};
  for (int depth = 0; depth < kDeepestFrame; ++depth) {
    const auto link = links_.find(climbed.parent);
    if (link == links_.end()) break;
    climbed = {link->second.parent, link->second.transform.toOuter(climbed.transform)};
  }
  return climbed;
}

std::optional<Transform> TransformTree::find(const std::string& outer, const std::string& inner) const {
  const Link to_outer = fromRoot(outer);
  const Link to_inner = fromRoot(inner);
  if (to_outer.parent != to_inner.parent) return std::nullopt;
  return to_outer.transform.inverse().toOuter(to_inner.transform);
}

std::optional<std::string> TransformTree::frameCalled(const std::string& name, const std::string& space) const {
  std::set<std::string> found;
  for (const auto& [child, link] : links_) {
    for (const std::string* frame : {&child, &link.parent}) {
      if (*frame == name || frame->ends_with("/" + name)) found.insert(*frame);
    }
  }
  for (const std::string& wanted : {withoutSlash(space + "/" + name), name}) {
    if (found.contains(wanted)) return wanted;
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

bool TransformTree::carries(const std::string& outer, const std::string& inner) const {
  std::string frame = withoutSlash(inner);
  for (int depth = 0; depth < kDeepestFrame; ++depth) {
    if (frame == withoutSlash(outer)) return true;
    const auto link = links_.find(frame);
    if (link == links_.end()) break;
    frame = link->second.parent;
  }
  return false;
}

std::optional<std::string> TransformTree::onlyChildOf(const std::string& frame) const {
  std::optional<std::string> only;
  for (const auto& [child, link] : links_) {
    if (link.parent == frame && std::exchange(only, child)) return std::nullopt;
  }
  return only;
}

}  // namespace cairn::ros
