#pragma once

#include <opencv2/core/utility.hpp>

namespace cairn::bench {

/// Holds OpenCV to one thread while it lives, for a case in which Cairn has one.
struct OneThread {
  int before = cv::getNumThreads();
  OneThread() { cv::setNumThreads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { cv::setNumThreads(before); }
};

}  // namespace cairn::bench
