#pragma once

#include "core/common/rig.h"
#include "core/formats/ros/clock_watch.h"

namespace cairn::ros {

/// The senders of a run's range messages, told apart by topic and frame, and the rig that they make.
class SensorSet {
 public:
  struct Sender {
    size_t topic = 0;
    std::string frame;
    size_t heard = 0;
    /// Its first messages, until the rig is settled.
    std::vector<Message> samples;
    ClockWatch clock;
    /// In a ring, its sensor; otherwise 0. Nothing until the rig is settled, and for a sender that is left out.
    std::optional<size_t> sensor;
  };

  /// A `layout` outranks the transforms, and so does a laser's `mount`.
  SensorSet(const RunTopics& topics, std::optional<Rig> layout, const std::optional<Transform>& mount);

  /// Returns the message's sender. Throws Error.
  size_t hear(size_t topic, const std::string& frame, const Message& message);
  /// Whether each topic has sent so many rounds, and the place of each sender is known.
  [[nodiscard]] bool isReady(size_t rounds, const Whereabouts& whereabouts) const;
  /// Needs a message. Throws Error.
  const Rig& settle(const Whereabouts& whereabouts);

  [[nodiscard]] const std::optional<Rig>& rig() const { return rig_; }
  [[nodiscard]] bool isRing() const { return topics_.front().kind() == Kind::kRange; }
  Sender& operator[](size_t sender) { return senders_[sender]; }
  /// Reads a scan or a cloud along the beams of `rig`.
  void read(const Message& message, const Rig& rig, std::span<float> ranges_m) const;

  [[nodiscard]] bool isMountingKnown() const { return mounting_known_; }
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  [[nodiscard]] std::string nameOf(const Sender& sender) const;
  [[nodiscard]] std::vector<Sender*> inOrder();
  Rig ringByLayout(const Rig& layout);
  Rig ringByTransforms(const Whereabouts& whereabouts);
  Sender& chooseLaser(const Whereabouts& whereabouts);
  Rig singleRig(const Whereabouts& whereabouts);

  std::vector<Topic> topics_;
  std::string laser_frame_;
  std::optional<Rig> layout_;
  std::optional<Transform> mount_;
  std::vector<Sender> senders_;
  std::optional<Rig> rig_;
  LaserScan usual_scan_;
  bool mounting_known_ = true;
  std::vector<std::string> notes_;
};

}  // namespace cairn::ros
