#pragma once

#include <algorithm>
#include <deque>
#include <optional>

namespace cairn::devices {

/// The requests that a robot has yet to answer, and when each was sent. A key is whatever its answer will show of a
/// request: a number, or only its kind. A link keeps the order, but may lose things.
class Unanswered {
 public:
  void add(int key, double sent_s) {
    while (!requests_.empty() && sent_s - requests_.front().sent_s > kForgottenS) requests_.pop_front();
    requests_.push_back({key, sent_s});
  }

  /// When the request was sent; nothing if none has this key. Of several it takes the oldest, so that a late answer
  /// never passes for a prompt one. Those before it were lost.
  std::optional<double> answer(int key) {
    const auto found = std::ranges::find(requests_, key, &Request::key);
    if (found == requests_.end()) return std::nullopt;
    const double sent_s = found->sent_s;
    requests_.erase(requests_.begin(), found + 1);
    return sent_s;
  }

  [[nodiscard]] bool has(int key) const { return std::ranges::count(requests_, key, &Request::key) > 0; }
  [[nodiscard]] size_t size() const { return requests_.size(); }
  [[nodiscard]] bool empty() const { return requests_.empty(); }
  void clear() { requests_.clear(); }

 private:
  static constexpr double kForgottenS = 60;

  struct Request {
    int key;
    double sent_s;
  };

  std::deque<Request> requests_;
};

}  // namespace cairn::devices
