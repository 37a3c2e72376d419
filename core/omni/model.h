#pragma once

#include <memory>

#include "core/common/files.h"
#include "core/omni/camera/unwrapper.h"
#include "core/omni/localiser.h"

namespace cairn::omni {

struct Survey;

inline constexpr size_t kMostTaughtViews = 100'000;

/// Taught views, and what was learned from them. It never changes, copies cheaply, and may be used by many threads.
class Model {
 public:
  /// The views' panoramas come from `unwrapper`, whose width overrides that of the settings.
  [[nodiscard]] static Result<Model> train(std::vector<View> views, const Unwrapper& unwrapper,
                                           const Settings& settings, const Progress& progress = {});
  [[nodiscard]] static Result<Model> load(const Path& path, const Progress& progress = {});
  [[nodiscard]] Result<void> save(const Path& path) const;
  /// Judged by its first bytes.
  static bool isModelFile(const Path& path);

  /// Takes an image as the camera gives it.
  [[nodiscard]] Result<Estimate> locate(const cv::Mat& image, const std::optional<Vicinity>& vicinity = {}) const;
  /// Takes what unwrapper() gives.
  [[nodiscard]] Result<Estimate> locatePanorama(const cv::Mat& panorama,
                                                const std::optional<Vicinity>& vicinity = {}) const;

  /// The same views under other settings. The image size cannot change.
  [[nodiscard]] Result<Model> retuned(const Settings& settings, const Progress& progress = {}) const;

  [[nodiscard]] const Settings& settings() const;
  [[nodiscard]] const Unwrapper& unwrapper() const;
  [[nodiscard]] const std::vector<View>& views() const;
  [[nodiscard]] const Situations& situations() const;
  /// Whatever the user should know about the taught views.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// Of the model's own features, over the taught views in their order.
  [[nodiscard]] Overlap overlap(const Progress& progress = {}) const;
  /// The weight of each pixel in a situation's estimate along a direction; NaN in gaps. Empty for the morph method.
  [[nodiscard]] cv::Mat1f weights(size_t situation, Point direction) const;

 private:
  struct Contents;

  static Model build(std::vector<View> views, const Unwrapper& unwrapper, const Settings& settings,
                     const Survey* survey, const Progress& progress);
  /// Null unless the method is morph.
  [[nodiscard]] const Survey* survey() const;

  std::shared_ptr<const Contents> contents_;
};

}  // namespace cairn::omni
