#pragma once

#include "core/common/progress.h"
#include "core/route/belief.h"
#include "core/route/changes.h"

namespace cairn::route {

class RangeMaps;

/// A route made ready to locate on. That takes a moment, so locators share one, from any threads.
class Atlas {
 public:
  /// `straight` is for drives that have no headings.
  static std::shared_ptr<const Atlas> of(RoutePointer route, bool straight = false, const Progress& progress = {});

  Atlas(RoutePointer route, bool straight, const Progress& progress);
  Atlas(const Atlas&) = delete;
  Atlas& operator=(const Atlas&) = delete;
  ~Atlas();

  [[nodiscard]] const Chain& chain() const { return chain_; }
  [[nodiscard]] const Route& route() const { return chain_.route(); }
  /// Null on a straight chain, or a route without scans.
  [[nodiscard]] const RangeMaps* maps() const { return maps_.get(); }

 private:
  Chain chain_;
  std::unique_ptr<const RangeMaps> maps_;
};

using AtlasPointer = std::shared_ptr<const Atlas>;

/// The answer at one record.
struct Fix {
  Status status = Status::kSearching;
  /// Whether the rest is filled in. Unless the status is kLocated, it is only the likeliest of several places.
  bool has_guess = false;
  Place place;
  Spread spread;
  /// In the chain's frame.
  Pose pose;
  double probability = 0;
  /// Each sensor's latest Verdict::support_per_m; NaN for one that has given none.
  std::array<double, kChannelCount> support_per_m{std::nan(""), std::nan(""), std::nan("")};
  /// The marks passed since the record before, as a range of indices.
  size_t first_mark = 0;
  size_t end_mark = 0;

  [[nodiscard]] bool isLocated() const { return status == Status::kLocated; }
};

/// A share of the belief along the route.
struct Hypothesis {
  size_t record = 0;
  double route_m = 0;
  double probability = 0;
};

/// Says where on a route the robot of one drive is, record by record. No answer depends on a later record.
class Locator {
 public:
  Locator(AtlasPointer atlas, const Rig& rig, const Settings& settings = {});

  /// Whether this robot's range sensors can be held against the route.
  [[nodiscard]] bool usesRanges() const { return senses_[kRanges] != nullptr; }

  /// Takes the log's next record, with what the cameras showed there.
  const Fix& takeNext(const RangeLog& log, const Views* views = nullptr);
  /// Leaves out the records before this one, and whatever motion they hold.
  void skipTo(size_t record) { records_ = record; }
  [[nodiscard]] size_t recordsTaken() const { return records_; }

  [[nodiscard]] const Atlas& atlas() const { return *atlas_; }
  [[nodiscard]] const Fix& fix() const { return fix_; }
  /// As of the last record at which the sensors were consulted.
  [[nodiscard]] const std::vector<Hypothesis>& hypotheses() const { return hypotheses_; }
  [[nodiscard]] std::vector<Change> changes() const { return changes_.changes(); }
  /// The travel since any sensor last gave evidence.
  [[nodiscard]] double blindM() const;

 private:
  void consult(const Observation& observation);
  [[nodiscard]] Moment perceive(const Observation& observation, bool standing);
  void advance(Moment moment);
  void updateFix();
  void passMarks();

  AtlasPointer atlas_;
  Settings settings_;
  std::array<std::unique_ptr<Sense>, kChannelCount> senses_;
  Belief belief_;
  ChangeWatch changes_;
  Fix fix_;
  std::vector<Hypothesis> hypotheses_;

  size_t records_ = 0;
  Pose odometry_;
  /// Odometry and progress at the belief's newest moment, and the odometry at each sensor's last evidence.
  Pose moment_odometry_;
  double progress_m_ = 0;
  std::array<std::optional<Pose>, kChannelCount> last_seen_;
  size_t last_look_record_ = 0;
  Pose look_odometry_;
  /// The progress at which the evidence last spoke for the place that the robot was located at.
  double last_sure_m_ = 0;
  /// The part of the route about the robot whose marks have been announced.
  std::optional<std::pair<double, double>> passed_m_;
};

}  // namespace cairn::route
