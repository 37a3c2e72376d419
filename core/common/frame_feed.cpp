#include "core/common/frame_feed.h"

namespace cairn {

void FrameFeed::publish(LiveFrame frame) {
  const std::scoped_lock lock(mutex_);
  frame.number = newest_.number + 1;
  newest_ = std::move(frame);
  published_.notify_all();
}

std::optional<LiveFrame> FrameFeed::newest() const {
  const std::scoped_lock lock(mutex_);
  return newest_.number > 0 ? std::optional(newest_) : std::nullopt;
}

Result<LiveFrame> FrameFeed::awaitFresh(const Progress& progress) const {
  constexpr std::chrono::milliseconds kBetweenReports(50);
  constexpr std::chrono::seconds kPatience(20);
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  std::unique_lock lock(mutex_);
  // The next frame may be under way already.
  const uint64_t wanted = newest_.number + 2;
  while (!published_.wait_for(lock, kBetweenReports, [&] { return newest_.number >= wanted; })) {
    if (std::chrono::steady_clock::now() > deadline) return tl::unexpected(Error("the camera has stopped"));
    lock.unlock();
    progress.report(0);
    lock.lock();
  }
  return newest_;
}

std::optional<LiveFrame> FrameCursor::take(const FrameFeed& feed) {
  auto frame = feed.newest();
  if (!frame || frame->number == taken_) return std::nullopt;
  if (taken_ > 0 && frame->number > taken_) dropped_ += frame->number - taken_ - 1;
  taken_ = frame->number;
  return frame;
}

}  // namespace cairn
