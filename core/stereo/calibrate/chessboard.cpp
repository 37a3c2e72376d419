#include "core/stereo/calibrate/chessboard.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/common/text.h"
#include "core/stereo/rig.h"

namespace cairn::stereo {
namespace {

/// The search for a board slows down sharply with the picture's size, and gains nothing beyond this.
constexpr double kSearchedSidePx = 1280;

double shortestSidePx(const std::vector<cv::Point2f>& corners, size_t columns) {
  double shortest = 1e9;
  for (size_t i = 1; i < corners.size(); ++i) {
    if (i % columns != 0) shortest = std::min(shortest, cv::norm(corners[i] - corners[i - 1]));
    if (i >= columns) shortest = std::min(shortest, cv::norm(corners[i] - corners[i - columns]));
  }
  return shortest;
}

std::vector<cv::Point2f> findCorners(const cv::Mat& picture, const Chessboard& board) {
  cv::Mat grey = picture;
  if (picture.channels() == 3) cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  const auto scale = static_cast<float>(std::ceil(std::max(grey.cols, grey.rows) / kSearchedSidePx));
  cv::Mat small;
  cv::resize(grey, small, {}, 1 / scale, 1 / scale, cv::INTER_AREA);
  std::vector<cv::Point2f> corners;
  // The second finder is slower, but copes with small boards among clutter.
  const cv::Size pattern(board.columns, board.rows);
  if (!cv::findChessboardCorners(
          small, pattern, corners,
          cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE | cv::CALIB_CB_FAST_CHECK) &&
      !cv::findChessboardCornersSB(small, pattern, corners)) {
    return {};
  }
  // The two may list the rows in opposite orders, which would mirror the board.
  const auto columns = static_cast<size_t>(board.columns);
  if ((corners[columns - 1] - corners[0]).cross(corners.back() - corners[0]) < 0) {
    for (auto row = corners.begin(); row != corners.end(); row += board.columns) std::reverse(row, row + board.columns);
  }
  for (cv::Point2f& corner : corners) corner = scale * corner + cv::Point2f(1, 1) * ((scale - 1) / 2);
  // A window that reaches the next corner is drawn to it.
  const int radius = std::max(2, static_cast<int>(0.3 * shortestSidePx(corners, static_cast<size_t>(board.columns))));
  cv::cornerSubPix(grey, corners, {radius, radius}, {-1, -1},
                   {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.001});
  return corners;
}

}  // namespace

Result<Chessboard> Chessboard::parse(std::string_view corners, std::string_view square) {
  return guarded([&] {
    const std::vector<std::string> parts = splitAt(lowered(corners), "x");
    const auto count = [&](size_t i) {
      const double number = parts.size() == 2 ? toNumber(trimmed(parts[i])).value_or(0) : 0;
      if (number < 3 || number > 50 || number != std::floor(number)) {
        throw Error("the board is {}, and must be its inner corners each way, from 3 to 50, such as 9x6",
                    excerpt(corners));
      }
      return static_cast<int>(number);
    };
    const Chessboard board{count(0), count(1), orThrow(parseLengthM(square), "the side of a square")};
    if (board.columns == board.rows) throw Error("a square board looks the same when turned; use one such as 9x6");
    return board;
  });
}

std::vector<cv::Point3f> Chessboard::corners() const {
  std::vector<cv::Point3f> points;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) points.emplace_back(cv::Point3d(column, row, 0) * square_m);
  }
  return points;
}

void BoardView::orientLike(const std::vector<cv::Point2f>& model) {
  const cv::Point2f diagonal = model.back() - model.front();
  for (std::vector<cv::Point2f>* corners : {&left, &right}) {
    if (diagonal.dot(corners->back() - corners->front()) < 0) std::ranges::reverse(*corners);
  }
}

std::optional<BoardView> findBoard(const PicturePair& pictures, const Chessboard& board) {
  BoardView view{findCorners(pictures.left, board)};
  if (view.left.empty()) return std::nullopt;
  view.right = findCorners(pictures.right, board);
  if (view.right.empty()) return std::nullopt;
  view.orientLike(view.left);
  return view;
}

}  // namespace cairn::stereo
