#include "core/formats/log/beam_table.h"

#include <algorithm>
#include <utility>

#include "core/common/statistics.h"
#include "core/formats/log/motion_columns.h"
#include "core/formats/log/sensor_columns.h"

namespace cairn {
namespace {

// The last is how Slamtec's frame grabber spells it.
const TableReader::Stems kBeamAngleStems = {"angle", "bearing", "azimuth", "degree", "degrees", "angule"};
const TableReader::Stems kBeamRangeStems = {kRangeStem, "distance", "dist", "r"};

constexpr size_t kBeamsToFindSweep = 20'000;
// Drivers deliver neighbouring beams slightly out of order.
constexpr double kBeamDisorderRad = radians(10);
constexpr double kFinestBeamRad = 2 * kPi / static_cast<double>(kMostSensors - 1);

// Beside x and y, theta is the robot's heading.
std::optional<size_t> beamAngleColumn(const TableReader& table) {
  const auto angle = table.find(kBeamAngleStems);
  return angle || table.find({"x"}) ? angle : table.find({"theta"});
}

struct TableBeam {
  double angle;
  double range;
  Stamp stamp;
};

/// How the beams move, and the bearings on which they are gathered.
struct BeamSweep {
  double first_rad = 0;
  double step_rad = 0;
  size_t count = 0;
  /// 1 if the angles rise, -1 if they fall, 0 if they go to and fro.
  double sense = 0;

  /// Nothing if they are not the angles of a sweep.
  static std::optional<BeamSweep> of(const std::vector<double>& angles_rad) {
    std::vector<double> steps_rad;
    double rising = 0;
    for (size_t i = 1; i < angles_rad.size(); ++i) {
      const double step_rad = wrapped(angles_rad[i] - angles_rad[i - 1]);
      if (step_rad != 0) steps_rad.push_back(std::abs(step_rad));
      rising += step_rad > 0 ? 1 : 0;
    }
    if (steps_rad.size() < 3 || 2 * steps_rad.size() < angles_rad.size()) return std::nullopt;
    rising /= static_cast<double>(steps_rad.size());
    const auto [least_rad, most_rad] = std::ranges::minmax(angles_rad);
    const double usual_rad = std::max(quantile(steps_rad, 0.5), kFinestBeamRad);
    const double span_rad = most_rad - least_rad;
    if (span_rad > 2 * kPi + kBeamDisorderRad) return std::nullopt;
    const bool is_round = span_rad + 1.5 * usual_rad > 2 * kPi;
    const double steps = std::max(1.0, std::round((is_round ? 2 * kPi : span_rad) / usual_rad));
    return BeamSweep{least_rad, (is_round ? 2 * kPi : span_rad) / steps,
                     static_cast<size_t>(steps) + (is_round ? 0 : 1),
                     rising > 0.65   ? 1.0
                     : rising < 0.35 ? -1.0
                                     : 0.0};
  }

  [[nodiscard]] size_t beamAt(double angle_rad) const {
    const double turned_rad = kPi + wrapped(angle_rad - first_rad + step_rad / 2 - kPi);
    return static_cast<size_t>(std::max(turned_rad, 0.0) / step_rad);
  }
};

class BeamTable final : public FileSource {
 public:
  BeamTable(LineReader& lines, const LogOptions& options, TableReader table)
      : FileSource(lines, options),
        table_(std::move(table)),
        motion_(table_, options, MotionColumns::Rows::kBeams),
        angle_(beamAngleColumn(table_).value_or(0)),
        range_(table_.find(kBeamRangeStems).value_or(0)) {}

  bool readOn() override {
    if (!table_.next()) return false;
    const TableBeam beam{table_.number({angle_}), table_.number({range_}), motion_.read()};
    if (!std::isfinite(beam.angle)) return true;
    sweep_ ? take(*sweep_, beam) : first_beams_.push_back(beam);
    if (first_beams_.size() == kBeamsToFindSweep) settle();
    return true;
  }

 private:
  Scale angleScale() {
    if (!table_.headings()[angle_].unit.empty()) return table_.asNumbers(angle_, Quantity::kAngle).scale;
    const bool in_degrees =
        std::ranges::any_of(first_beams_, [](const TableBeam& beam) { return std::abs(beam.angle) > 2 * kPi + 0.1; });
    return in_degrees ? Scale{kPi, 180} : Scale();
  }

  // Taken for centimetres, large values would lie beyond the reach of any lidar that is logged this way. Quarters of a
  // millimetre are an RPLIDAR's own steps.
  Scale rangeScale() {
    constexpr double kSurelyMillimetres = 1200;
    if (!table_.headings()[range_].unit.empty()) return table_.asNumbers(range_, Quantity::kLength).scale;
    if (options_.unit != LogOptions::Unit::kAuto) return options_.rangeScale();
    std::vector<double> ranges;
    for (const TableBeam& beam : first_beams_) {
      if (beam.range > 0 && std::isfinite(beam.range)) ranges.push_back(beam.range);
    }
    if (!ranges.empty()) std::erase(ranges, std::ranges::max(ranges));
    const auto in_steps_of = [&](double step) {
      return std::ranges::all_of(ranges, [=](double range) { return std::fmod(range, step) == 0; });
    };
    const bool in_quarters = in_steps_of(0.25) && !in_steps_of(0.5) && quantile(ranges, 0.5) > 100;
    if (!in_quarters && !(quantile(ranges, 0.9) > kSurelyMillimetres)) return {};
    notes_.emplace_back("the ranges state no unit; by their size they are millimetres");
    return {1, 1000};
  }

  void settle() {
    angle_scale_ = angleScale();
    range_scale_ = rangeScale();
    std::vector<double> angles_rad;
    for (const TableBeam& beam : first_beams_) angles_rad.push_back(angle_scale_.of(beam.angle));
    sweep_ = BeamSweep::of(angles_rad);
    if (!sweep_)
      table_.failInHeader("the table has an angle and a range, but the angle does not sweep from row to row");
    Rig rig{.name = "Laser", .approximate = options_.laser_mount.empty()};
    for (size_t beam = 0; beam < sweep_->count; ++beam) {
      const double bearing_rad = wrapped(sweep_->first_rad + static_cast<double>(beam) * sweep_->step_rad);
      rig.sensors.push_back({nameForBearing(bearing_rad), {{}, bearing_rad}});
    }
    if (rig.approximate) {
      notes_.emplace_back(
          "each row is one beam, whose angle is taken to run counter-clockwise from straight ahead. Many lidars count "
          "clockwise, which mirrors the run unless their mounting says so (--laser-mount clockwise)");
    }
    ranges_m_.assign(sweep_->count, kNoReading);
    begin(std::move(rig), motion_.kind());
    for (const TableBeam& beam : std::exchange(first_beams_, {})) take(*sweep_, beam);
  }

  // Whether the sweep starts over with this beam.
  bool turnsOver(const BeamSweep& sweep, double angle_rad) {
    const double step_rad = angle_rad - std::exchange(last_rad_, angle_rad);
    if (std::isnan(step_rad) || step_rad == 0) return false;
    if (sweep.sense == 0) return step_rad * std::exchange(last_step_rad_, step_rad) < 0;
    if (sweep.sense * step_rad > -kBeamDisorderRad) return false;
    // A beam or two may straddle the seam, which is no second turn.
    return std::exchange(beams_in_turn_, 0) > 2;
  }

  void take(const BeamSweep& sweep, const TableBeam& beam) {
    const double angle_rad = angle_scale_.of(beam.angle);
    if (turnsOver(sweep, angle_rad)) closeTurn();
    ++beams_in_turn_;
    stamps_.push_back(beam.stamp);
    const auto range_m = static_cast<float>(range_scale_.of(beam.range));
    if (const size_t index = sweep.beamAt(angle_rad); index < ranges_m_.size() && range_m > 0) {
      ranges_m_[index] = std::fmin(ranges_m_[index], range_m);
    }
  }

  void closeTurn() {
    // A capture begins and ends within a turn.
    if (4 * stamps_.size() > ranges_m_.size()) append(ranges_m_, stamps_[stamps_.size() / 2]);
    std::ranges::fill(ranges_m_, kNoReading);
    stamps_.clear();
  }

  void flush() override {
    if (!sweep_ && !first_beams_.empty()) settle();
    closeTurn();
    motion_.finish(notes_);
  }

  TableReader table_;
  MotionColumns motion_;
  size_t angle_;
  size_t range_;
  Scale angle_scale_;
  Scale range_scale_;
  std::vector<TableBeam> first_beams_;
  std::optional<BeamSweep> sweep_;

  /// Of the turn under way.
  std::vector<Stamp> stamps_;
  size_t beams_in_turn_ = 3;
  double last_rad_ = std::nan("");
  double last_step_rad_ = 0;
};

}  // namespace

bool isBeamAngleHeading(const Heading& heading) { return std::ranges::count(kBeamAngleStems, heading.stem) > 0; }

bool isBeamRangeHeading(const Heading& heading) { return std::ranges::count(kBeamRangeStems, heading.stem) > 0; }

bool holdsBeams(const TableReader& table) {
  return std::ranges::count_if(table.headings(), isBeamRangeHeading) == 1 &&
         std::ranges::none_of(table.headings(),
                              [](const Heading& heading) { return bearingIn(heading).has_value(); }) &&
         beamAngleColumn(table);
}

std::unique_ptr<FileSource> openBeamTable(LineReader& lines, const LogOptions& options, TableReader table) {
  return std::make_unique<BeamTable>(lines, options, std::move(table));
}

}  // namespace cairn
