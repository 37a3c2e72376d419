#pragma once

#include <QImage>
#include <opencv2/core/mat.hpp>

#include "core/common/files.h"

// In the core a picture is a cv::Mat of bytes: grey (CV_8UC1) or red, green and blue in that order (CV_8UC3).
namespace cairn {

inline constexpr int64_t kMostPixels = 400'000'000;

/// Any format that Qt reads, told by its content, and turned upright if its EXIF tag says so. A picture of more than
/// kMostPixels is refused before it is decoded.
[[nodiscard]] Result<QImage> loadImage(const Path& path);
/// Always in colour.
[[nodiscard]] Result<cv::Mat> loadPicture(const Path& path);

/// The file's ending gives the format.
[[nodiscard]] Result<void> saveImage(const QImage& image, const Path& path);
[[nodiscard]] Result<void> savePicture(const cv::Mat& picture, const Path& path);

/// Both copy the pixels.
cv::Mat toMat(const QImage& image);
QImage toImage(const cv::Mat& picture);

/// Whether the name ends as that of a picture does.
bool isPictureName(const Path& path);

}  // namespace cairn
