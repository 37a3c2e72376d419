#pragma once

#include <algorithm>
#include <deque>
#include <functional>

#include "core/common/random.h"

namespace cairn::devices {

/// What is wrong with an emulator's link.
struct LinkFaults {
  /// Half of it is spent each way.
  double round_trip_s = 0;
  /// The most by which chance lengthens a round trip.
  double jitter_s = 0;
  /// What is sent that way waits until the stall ends.
  bool stalled_to_robot = false;
  bool stalled_from_robot = false;
};

/// One direction of a slow link. Like TCP, it loses nothing and keeps the order.
class DelayLine {
 public:
  void add(double now_s, const LinkFaults& faults, std::function<void()> delivery) {
    const double delay_s = (faults.round_trip_s + faults.jitter_s * random_.uniform(0, 1)) / 2;
    waiting_.push_back({now_s + delay_s, std::move(delivery)});
  }

  void deliverUntil(double now_s) {
    while (!waiting_.empty() && waiting_.front().due_s <= now_s) {
      const std::function<void()> delivery = std::move(waiting_.front().delivery);
      waiting_.pop_front();
      delivery();
    }
  }

  [[nodiscard]] size_t size() const { return waiting_.size(); }
  void clear() { waiting_.clear(); }

 private:
  struct Parcel {
    double due_s;
    std::function<void()> delivery;
  };

  std::deque<Parcel> waiting_;
  Random random_{1};
};

}  // namespace cairn::devices
