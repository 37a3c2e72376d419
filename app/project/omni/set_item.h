#pragma once

#include <set>

#include "app/project/project.h"
#include "core/formats/omni/teaching.h"

namespace cairn::omni {

/// Its "file" is a table of poses or a bag. Loose pictures and videos, which have no poses, are "picture 000001" and so
/// on.
inline constexpr const char* kImageSetKind = "image-set";
inline constexpr const char* kPlaceModelKind = "panorama-model";

Item itemOfPictures(const std::vector<Path>& paths);

/// What a project remembers about an image set, in its item's options.
struct SetOptions {
  bool panoramas = false;
  /// The camera, in a bag that has several.
  std::string topic;
  /// The mirror's parameters that the user has set. The others come from the mirror file or from the images.
  Values mirror;
  /// Every how many images one is taught; 0 goes by the table's own `taught` column.
  int every = 0;
  /// The images for which the user has chosen the opposite.
  std::set<size_t> toggled;

  static SetOptions of(const Item& item);
  [[nodiscard]] Values values() const;

  /// Throws Error.
  [[nodiscard]] CameraHint hintFor(const Path& set_path) const;
  [[nodiscard]] std::vector<bool> taughtOf(ImageSet set) const;
  void toggle(size_t image);

  bool operator==(const SetOptions&) const = default;
};

}  // namespace cairn::omni
