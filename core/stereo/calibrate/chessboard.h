#pragma once

#include <optional>

#include "core/stereo/eyes.h"

namespace cairn::stereo {

struct Chessboard {
  /// The inner corners, where four squares meet.
  int columns = 9;
  int rows = 6;
  double square_m = 0.025;

  /// From text such as "9x6" and "25mm".
  [[nodiscard]] static Result<Chessboard> parse(std::string_view corners, std::string_view square);

  /// Row by row, in the board's plane.
  [[nodiscard]] std::vector<cv::Point3f> corners() const;
};

/// The same corners, in the same order, in both pictures.
struct BoardView {
  std::vector<cv::Point2f> left;
  std::vector<cv::Point2f> right;

  /// Makes both begin at the corner where `model` begins; a finder may start from either end.
  void orientLike(const std::vector<cv::Point2f>& model);
};

/// Nothing unless both pictures show the whole board.
std::optional<BoardView> findBoard(const PicturePair& pictures, const Chessboard& board);

}  // namespace cairn::stereo
