#pragma once

#include <QImage>

#include "app/project/omni/panorama_session.h"
#include "core/common/frame_feed.h"

namespace cairn::omni {

/// One image, with all that is worked out from it for the eye.
struct Glimpse {
  QImage image;
  /// Of the camera that took it; none if it is a panorama already.
  std::optional<Mirror> mirror;
  QImage panorama;
  /// Its sectors count the columns of a panorama `model_width_px` wide.
  std::optional<Estimate> estimate;
  int model_width_px = 0;
  /// Of the situation that the linear model recognises, per metre along `weights_axis`.
  cv::Mat1f weights;
  int weights_situation = 0;
  std::string weights_axis;
  bool is_live = false;
  bool is_simulated = false;
  std::string failure;
};

/// Follows the cursor through the set's images, or a live robot's camera while that is asked for.
class Glimpser : public QObject {
  Q_OBJECT

 public:
  explicit Glimpser(Workspace& workspace);

  [[nodiscard]] const Glimpse& glimpse() const { return glimpse_; }

  [[nodiscard]] bool hasLiveCamera() const { return liveFeed() != nullptr; }
  [[nodiscard]] bool isLive() const { return hasLiveCamera() && (wants_live_ || session_.item() == nullptr); }
  void setLive(bool live);
  [[nodiscard]] uint64_t skippedFrames() const { return frames_.dropped(); }

 Q_SIGNALS:
  void changed();

 private:
  struct Tools;

  [[nodiscard]] std::shared_ptr<FrameFeed> liveFeed() const;
  void followCursor();
  void takeLiveFrame();
  void deliver(const Result<Glimpse>& glimpse);

  Workspace& workspace_;
  PanoramaSession& session_;
  /// Touched only by the lane's jobs, which run one at a time.
  std::shared_ptr<Tools> tools_;
  Glimpse glimpse_;
  bool wants_live_ = false;
  std::weak_ptr<FrameFeed> followed_feed_;
  FrameCursor frames_;
  QTimer ticks_;
  JobLane lane_;
};

}  // namespace cairn::omni
