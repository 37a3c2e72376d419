#pragma once

#include <optional>

#include "core/formats/ros/topics.h"

namespace cairn::ros {

struct CameraTopics {
  Topic pictures;
  std::optional<Topic> info;

  [[nodiscard]] bool isRectified() const { return pictures.name.find("_rect") != std::string::npos; }
};

/// One camera, or a left and a right one: those among the `named` topics, or else the one sensible choice. Where
/// there are several, it fails with a list of them.
[[nodiscard]] Result<std::vector<CameraTopics>> chooseCameras(const std::vector<Topic>& offered,
                                                              const std::vector<std::string>& named, size_t count);

}  // namespace cairn::ros
