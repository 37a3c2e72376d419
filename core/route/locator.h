#pragma once

#include "core/locate/localiser.h"
#include "core/route/atlas.h"
#include "core/route/changes.h"

namespace cairn::route {

using locate::Status;

/// The answer at one record: an estimate in the chain's frame, and what that means on the route.
struct Fix : locate::Estimate {
  PathPosition place;
  locate::Spread spread;
  /// Each sensor's latest Likelihood::log_ratio_per_m; NaN for one that has given none.
  std::array<double, locate::kChannelCount> support_per_m{std::nan(""), std::nan(""), std::nan(""), std::nan("")};
  /// The marks passed since the record before, as a range of indices.
  size_t first_mark = 0;
  size_t end_mark = 0;
};

/// A share of the belief along the route.
struct Guess {
  size_t record = 0;
  double route_m = 0;
  double probability = 0;
};

/// Says where on a route the robot of one drive is, record by record. No answer depends on a later record.
class Locator {
 public:
  Locator(AtlasPointer atlas, const Rig& rig, const Settings& settings = {});

  /// Whether this robot's range sensors can be held against the route.
  [[nodiscard]] bool usesRanges() const { return localiser_.uses(locate::kRanges); }

  /// Takes the log's next record, with what the cameras showed there.
  const Fix& takeNext(const RangeLog& log, const Views* views = nullptr);
  /// Leaves out the records before this one, and whatever motion they hold.
  void skipTo(size_t record) { localiser_.skipTo(record); }
  [[nodiscard]] size_t recordsTaken() const { return localiser_.recordsTaken(); }
  /// At the next record the robot stands about here, facing along the route. It is then located at once, unless its
  /// readings contradict that.
  void hint(double route_m);

  [[nodiscard]] const Atlas& atlas() const { return *atlas_; }
  [[nodiscard]] const Fix& fix() const { return fix_; }
  /// As of the last record at which the sensors were consulted.
  [[nodiscard]] const std::vector<Guess>& hypotheses() const { return guesses_; }
  [[nodiscard]] std::vector<Change> changes() const { return changes_.changes(); }
  /// The travel since any sensor last gave evidence.
  [[nodiscard]] double blindM() const { return localiser_.blindM(); }

 private:
  void note(const locate::Observation& observation, bool was_located);
  void updatePlace();
  void passMarks();

  AtlasPointer atlas_;
  locate::Localiser localiser_;
  ChangeWatch changes_;
  Fix fix_;
  std::vector<Guess> guesses_;
  /// The progress at which the evidence last spoke for the place that the robot was located at.
  double last_sure_m_ = 0;
  /// The part of the route about the robot whose marks have been announced.
  std::optional<std::pair<double, double>> passed_m_;
};

}  // namespace cairn::route
