#pragma once

#include "core/formats/omni/image_set.h"
#include "core/omni/image_size.h"

// From files to a model. Everything here throws Error.
namespace cairn::omni {

/// What the user says about the camera.
struct CameraHint {
  bool gives_panoramas = false;
  Mirror mirror;

  /// With the mirror file beside the set, if there is one.
  static CameraHint besides(const Path& set_path);
  bool operator==(const CameraHint&) const = default;
};

/// Looks at a few of the images for what the hint leaves open. Images that are much wider than high are panoramas.
Camera cameraOf(std::span<const ImageFile> files, const CameraHint& hint, const Progress& progress = {});

/// Each failure names its file.
std::vector<Result<cv::Mat>> unwrapAll(std::span<const ImageFile> files, const Unwrapper& unwrapper,
                                       const Progress& progress = {});

/// Fails with every image that cannot be used.
std::vector<View> viewsOf(const ImageSet& set, const Unwrapper& unwrapper, const Progress& progress = {});

std::vector<WidthTrial> tryWidths(const ImageSet& set, const Camera& camera, const Settings& settings,
                                  const Progress& progress = {});

/// From the rows that are marked as taught.
Model teach(const ImageSet& set, const Camera& camera, const Settings& settings, const Progress& progress = {});

}  // namespace cairn::omni
