#pragma once

#include <exception>
#include <functional>
#include <utility>

namespace cairn {

/// Unwinds work that nobody waits for any more. It is no Error: only whoever cancels catches it.
class Cancelled : public std::exception {};

/// Tells the caller how far long work has come, and lets the caller cancel it. May be used from many threads.
class Progress {
 public:
  /// Gets the share done, from 0 to 1, and returns whether to go on.
  using Listener = std::function<bool(double)>;

  Progress() = default;
  explicit Progress(Listener listener) : listener_(std::move(listener)) {}

  void report(double share) const {
    if (listener_ && !listener_(share)) throw Cancelled();
  }

  /// The progress of step `index` out of `count` equal steps.
  [[nodiscard]] Progress step(size_t index, size_t count) const {
    if (!listener_) return {};
    return Progress([listener = listener_, index, count](double share) {
      return listener((static_cast<double>(index) + share) / static_cast<double>(count));
    });
  }

 private:
  Listener listener_;
};

}  // namespace cairn
