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
  Glimpser(Workspace& workspace, PanoramaSession& session);

  [[nodiscard]] const Glimpse& glimpse() const { return glimpse_.value() ? *glimpse_.value() : none_; }

  [[nodiscard]] bool hasLiveCamera() const { return liveFeed() != nullptr; }
  [[nodiscard]] bool isLive() const { return hasLiveCamera() && (wants_live_ || session_.item() == nullptr); }
  void setLive(bool live);
  [[nodiscard]] uint64_t skippedFrames() const { return frames_.dropped(); }

 Q_SIGNALS:
  void changed();

 private:
  struct Tools;
  struct Input {
    /// Touched only by the jobs, which run one at a time.
    std::shared_ptr<Tools> tools;
    std::shared_ptr<const Study> study;
    /// A live frame, or else the set's image of this index.
    std::shared_ptr<const LiveFrame> frame;
    size_t index = 0;
    std::optional<Mirror> mirror;

    [[nodiscard]] static bool continues(const Input& /*earlier*/) { return true; }
    bool operator==(const Input&) const = default;
  };

  [[nodiscard]] std::shared_ptr<FrameFeed> liveFeed() const;
  [[nodiscard]] std::optional<Input> gather() const;
  static Glimpse look(const Input& input, const Glimpse* earlier, const Progress& progress);
  void followSource();
  void takeLiveFrame();

  Workspace& workspace_;
  PanoramaSession& session_;
  std::shared_ptr<Tools> tools_;
  Glimpse none_;
  bool wants_live_ = false;
  std::weak_ptr<FrameFeed> followed_feed_;
  FrameCursor frames_;
  std::shared_ptr<const LiveFrame> frame_;
  QTimer ticks_;
  Derived<Input, Glimpse> glimpse_;
};

/// All behind the Panorama page.
struct PanoramaState {
  Workspace& workspace;
  PanoramaSession session{workspace};
  Glimpser glimpser{workspace, session};
};

}  // namespace cairn::omni
