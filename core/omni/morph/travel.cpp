#include "core/omni/morph/travel.h"

#include <algorithm>
#include <array>

#include "core/omni/camera/unwrapper.h"

namespace cairn::omni {
namespace {

/// The search works on this many columns, whatever the width.
constexpr int kSweptColumns = 120;
constexpr int kSweptDirections = 16;
constexpr int kSweptSectors = 12;
constexpr std::array kNearnesses = {0.0, 0.03, 0.06, 0.1, 0.14, 0.18, 0.23, 0.28, 0.34, 0.41, 0.49};
constexpr double kSweptColumnRad = 2 * kPi / kSweptColumns;

using ByTurn = std::array<float, kSweptColumns>;
using TwiceRound = std::array<float, 2 * kSweptColumns>;

/// For each column of the first view, its agreement with the column each number of steps to the right in the second.
/// The steps go round twice, so that any run of them is contiguous.
class ColumnAgreement {
 public:
  ColumnAgreement(const Ring& first, const Ring& second) : rows_(kSweptColumns) {
    const auto column_of = [](const Ring& ring, int index) {
      return ring.columns((2 * index + 1) * ring.width() / (2 * kSweptColumns));
    };
    // The second view row by row, and twice round.
    std::vector<TwiceRound> lines(static_cast<size_t>(second.height()));
    for (int x = 0; x < 2 * kSweptColumns; ++x) {
      const auto column = column_of(second, x % kSweptColumns);
      for (size_t y = 0; y < lines.size(); ++y) lines[y][static_cast<size_t>(x)] = column[y];
    }
    std::vector<ScaledRow> terms(lines.size());
    for (int from = 0; from < kSweptColumns; ++from) {
      const auto column = column_of(first, from);
      for (size_t y = 0; y < lines.size(); ++y) terms[y] = {lines[y].data() + from, column[y]};
      TwiceRound& row = rows_[static_cast<size_t>(from)];
      sumRows(terms, std::span(row).first(kSweptColumns));
      std::copy_n(row.begin(), kSweptColumns, row.begin() + kSweptColumns);
    }
  }

  [[nodiscard]] ByTurn ofSector(int sector, double travel_rad, double nearness) const {
    std::array<ScaledRow, kSweptColumns / kSweptSectors> terms{};
    int x = sector * static_cast<int>(terms.size());
    for (ScaledRow& term : terms) {
      const double right =
          -Travel::parallaxRad(bearingOfColumn(x, kSweptColumns) - travel_rad, nearness) / kSweptColumnRad;
      const auto around = [](double column) {
        return static_cast<size_t>(cvRound(column) + kSweptColumns) % kSweptColumns;
      };
      // Nearer is more freedom, and so must earn its place.
      term = {&rows_[around(x - right / 2)][around(right)], static_cast<float>(1 - 0.7 * nearness)};
      ++x;
    }
    ByTurn sums;
    sumRows(terms, sums);
    return sums;
  }

 private:
  std::vector<TwiceRound> rows_;
};

}  // namespace

double Travel::parallaxRad(double from_travel_rad, double nearness) {
  return 2 * nearness * std::sin(static_cast<float>(from_travel_rad));
}

Travel Travel::between(const Ring& first, const Ring& second, std::optional<double> turn_rad) {
  const ColumnAgreement agreement(first, second);
  Travel travel;
  size_t best_turn =
      turn_rad ? static_cast<size_t>(cvRound(wrapped(*turn_rad) / kSweptColumnRad) + kSweptColumns) % kSweptColumns : 0;
  float best = -std::numeric_limits<float>::infinity();
  for (int direction = 0; direction < kSweptDirections; ++direction) {
    const double bearing_rad = 2 * kPi * direction / kSweptDirections;
    ByTurn totals{};
    for (int sector = 0; sector < kSweptSectors; ++sector) {
      ByTurn most = agreement.ofSector(sector, bearing_rad, 0);
      for (const double nearness : std::span(kNearnesses).subspan(1)) {
        std::ranges::transform(most, agreement.ofSector(sector, bearing_rad, nearness), most.begin(),
                               [](float a, float b) { return a > b ? a : b; });
      }
      std::ranges::transform(totals, most, totals.begin(), std::plus());
    }
    const size_t turn = turn_rad ? best_turn : static_cast<size_t>(std::ranges::max_element(totals) - totals.begin());
    if (totals[turn] <= best) continue;
    best = totals[turn];
    best_turn = turn;
    travel.bearing_rad = bearing_rad;
  }
  for (int sector = 0; sector < kSweptSectors; ++sector) {
    travel.nearness.push_back(std::ranges::max(kNearnesses, {}, [&](double tried) {
      return agreement.ofSector(sector, travel.bearing_rad, tried)[best_turn];
    }));
  }
  const double column_rad = 2 * kPi / first.width();
  travel.turn_rad = wrapped(column_rad * std::round(static_cast<double>(best_turn) * kSweptColumnRad / column_rad));
  return travel;
}

}  // namespace cairn::omni
