#include "core/route/forward/forward_match.h"

#include <algorithm>
#include <numeric>

#include "core/route/kernels/products.h"

namespace cairn::route {
namespace {

using locate::ForwardView;

/// Columns of cells lie end to end, with rows of zeros between them that a shift up or down runs into.
struct CellLayout {
  int columns;
  int rows;
  int pitch_rows;
  /// The columns of zeros to each side of a view that slides.
  int margin;

  [[nodiscard]] constexpr size_t at(int column, int row = 0) const {
    return static_cast<size_t>(column * pitch_rows + row) * ForwardView::kBins;
  }
  [[nodiscard]] constexpr size_t slid(int column, int row) const { return at(column + margin, row); }
};

constexpr int kGlanceRight = 6;
constexpr int kGlanceDown = 1;
constexpr int kCompareRight = 2;
constexpr int kStripSlack = 2;
constexpr int kStrips = 6;
/// What a strip loses for each cell that it slides on its own.
constexpr double kSlackLoss = 0.04;

constexpr CellLayout kWhole{ForwardView::kColumns, ForwardView::kRows, 32,
                            2 * kGlanceRight + kCompareRight + kStripSlack + 1};
constexpr CellLayout kHalved{kWhole.columns / 2, kWhole.rows / 2, kWhole.pitch_rows / 2, kGlanceRight + 1};
static_assert(kHalved.at(1) % kProductLanes == 0 && kWhole.rows + 2 * kGlanceDown + 1 <= kWhole.pitch_rows);

double rootOfSquares(std::span<const int8_t> cells) {
  return std::sqrt(std::inner_product(cells.begin(), cells.end(), cells.begin(), 1));
}

/// Copies dense columns to where the layout has them, from its column `first` on.
template <class Cell>
void spreadColumns(std::span<const int8_t> dense, const CellLayout& layout, int first, Cell* cells) {
  const size_t count = layout.at(0, layout.rows);
  for (int column = 0; !dense.empty(); ++column, dense = dense.subspan(count))
    std::copy_n(dense.begin(), count, cells + layout.at(first + column));
}

}  // namespace

ForwardThumbnail::ForwardThumbnail(const ForwardView& view)
    : cells(kHalved.at(kHalved.columns)), view_norm(rootOfSquares(view.cells)) {
  constexpr CellLayout kDense{kWhole.columns, kWhole.rows, kWhole.rows, 0};
  for (int column = 0; column < kHalved.columns; ++column) {
    for (int row = 0; row < kHalved.rows; ++row) {
      const int8_t* left = &view.cells[kDense.at(2 * column, 2 * row)];
      const int8_t* right = left + kDense.at(1);
      for (size_t bin = 0; bin < ForwardView::kBins; ++bin) {
        const int sum = left[bin] + left[bin + ForwardView::kBins] + right[bin] + right[bin + ForwardView::kBins];
        cells[kHalved.at(column, row) + bin] = static_cast<int8_t>(sum / 4);
      }
    }
  }
  norm = rootOfSquares(cells);
}

ForwardMatcher::ForwardMatcher(const ForwardView& seen) : ForwardMatcher(seen, ForwardThumbnail(seen)) {}

ForwardMatcher::ForwardMatcher(const ForwardView& seen, const ForwardThumbnail& thumbnail)
    : cells_(kWhole.at(kWhole.columns + 2 * kWhole.margin)),
      thumbnail_(kHalved.at(kHalved.columns + 2 * kHalved.margin)),
      norm_(thumbnail.view_norm),
      thumbnail_norm_(thumbnail.norm) {
  spreadColumns(seen.cells, kWhole, kWhole.margin, cells_.data());
  std::ranges::copy(thumbnail.cells, &thumbnail_[kHalved.slid(0, 0)]);
}

ForwardFit ForwardMatcher::glance(const ForwardThumbnail& taught) const {
  ForwardFit best{.correlation = -1};
  std::array<int32_t, 2 * kGlanceRight + 1> sums{};
  for (int down = -kGlanceDown; down <= kGlanceDown; ++down) {
    slidingProducts(taught.cells, &thumbnail_[kHalved.slid(-kGlanceRight, down)], kHalved.at(1), sums);
    const auto* most = std::ranges::max_element(sums);
    const double correlation = *most / (taught.norm * thumbnail_norm_);
    if (correlation > best.correlation)
      best = {correlation, static_cast<double>(most - sums.data() - kGlanceRight) / kHalved.columns, 2 * down};
  }
  return best;
}

ForwardFit ForwardMatcher::compare(const ForwardView& taught, const ForwardThumbnail& thumbnail) const {
  constexpr int kReach = kCompareRight + kStripSlack;
  constexpr int kStripColumns = kWhole.columns / kStrips;
  const ForwardFit rough = glance(thumbnail);
  const auto middle = static_cast<int>(std::lround(rough.right_share * kWhole.columns));
  std::array<int8_t, kWhole.at(kWhole.columns)> fixed{};
  spreadColumns(taught.cells, kWhole, 0, fixed.data());

  ForwardFit best{.correlation = -1};
  for (int down = rough.down - 1; down <= rough.down + 1; ++down) {
    std::array<double, 2 * kReach + 1> rigid{};
    std::array<double, 2 * kCompareRight + 1> slack{};
    for (int first = 0; first < kWhole.columns; first += kStripColumns) {
      std::array<int32_t, rigid.size()> sums{};
      slidingProducts(std::span(fixed).subspan(kWhole.at(first), kWhole.at(kStripColumns)),
                      &cells_[kWhole.slid(first + middle - kReach, down)], kWhole.at(1), sums);
      std::ranges::transform(rigid, sums, rigid.begin(), std::plus());
      for (size_t shift = 0; shift < slack.size(); ++shift) {
        double most = sums[shift + kStripSlack];
        for (size_t slide = 0; slide <= 2 * kStripSlack; ++slide)
          most =
              std::max(most, sums[shift + slide] * (1 - kSlackLoss * std::abs(static_cast<int>(slide) - kStripSlack)));
        slack[shift] += most;
      }
    }
    const double correlation = std::ranges::max(slack) / (thumbnail.view_norm * norm_);
    if (correlation <= best.correlation) continue;
    const auto* peak = std::max_element(rigid.begin() + 1, rigid.end() - 1);
    const double bend = 2 * peak[0] - peak[-1] - peak[1];
    const double between = bend > 0 ? std::clamp(0.5 * (peak[1] - peak[-1]) / bend, -1.0, 1.0) : 0;
    best = {correlation, (middle - kReach + static_cast<double>(peak - rigid.data()) + between) / kWhole.columns, down};
  }
  return best;
}

}  // namespace cairn::route
