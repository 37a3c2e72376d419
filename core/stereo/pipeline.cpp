#include "core/stereo/pipeline.h"

#include "core/common/geometry.h"

namespace cairn::stereo {

Pipeline::Pipeline(const Settings& settings, std::optional<StereoRig> rig)
    : rig_(std::move(rig)), detector_(settings, rig_ ? rig_->farthest_px : 0) {}

const PicturePair& Pipeline::rectify(const PicturePair& pictures) {
  checkPictures(pictures);
  if (!rig_) return pictures;
  rig_->checkUnit();
  if (!rectifier_ || rectifier_->pictureSize() != pictures.left.size())
    rectifier_ = Rectifier(*rig_, pictures.left.size());
  return rectifier_->rectify(pictures);
}

std::span<const LocatedLandmark> Pipeline::locate(std::span<const Landmark> landmarks) {
  sightings_.clear();
  for (const Landmark& landmark : landmarks) {
    if (!rectifier_) {
      sightings_.push_back({landmark, landmark.pixel});
      continue;
    }
    const cv::Size size = rectifier_->pictureSize();
    const Spot pixel = rectifier_->toOriginal(landmark.pixel);
    const double spacing_px = spacingPx(size.width, size.height, detector_.settings());
    const bool inside =
        std::min({pixel.x, pixel.y, size.width - 1 - pixel.x, size.height - 1 - pixel.y}) >= kBorderPx / 2.0;
    if (inside && std::ranges::none_of(sightings_, [&](const LocatedLandmark& other) {
          return crowds(other.pixel, pixel, spacing_px);
        })) {
      sightings_.push_back({landmark, pixel, rectifier_->positionOf(landmark)});
    }
  }
  return sightings_;
}

Result<std::span<const LocatedLandmark>> Pipeline::process(const PicturePair& pictures) {
  return guarded([&] { return locate(orThrow(detector_.track(rectify(pictures)))); });
}

Table sightingTable(std::vector<LocatedLandmark> sightings) {
  const size_t count = sightings.size();
  return {{"x_px", "y_px", "disparity_px", "depth_m", "distance_m", "azimuth_deg", "elevation_deg", "sigma_m",
           "sigma_px", "saliency", "visits", "id", "frame"},
          count,
          [all = std::move(sightings)](size_t row) -> Table::Row {
            const LocatedLandmark& one = all[row];
            const double none = std::nan("");
            const Position place = one.position.value_or(Position{none, none, none, none, none});
            return {rounded(one.pixel.x, 2),
                    rounded(one.pixel.y, 2),
                    rounded(one.landmark.match.disparity_px, 3),
                    significant(place.depth_m, 5),
                    significant(place.distance_m, 5),
                    rounded(degrees(place.azimuth_rad), 3),
                    rounded(degrees(place.elevation_rad), 3),
                    significant(place.sigma_m, 2),
                    significant(one.landmark.match.sigma_px, 2),
                    rounded(one.landmark.saliency, 3),
                    one.landmark.visits,
                    one.landmark.id,
                    one.frame};
          }};
}

}  // namespace cairn::stereo
