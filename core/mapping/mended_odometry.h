#pragma once

#include "core/common/range_log.h"
#include "core/matching/odometry_model.h"

namespace cairn::mapping {

/// Mends three faults of real odometry that a few beams could not outvote: a wrong calibration, a delay against the
/// readings, and reversing that is counted as driving ahead.
class MendedOdometry {
 public:
  /// It must see this many records past one to judge it.
  static constexpr size_t kLookAhead = 8;

  /// Judges the next record. `end` is the number of records that it may look at.
  void takeNext(const RangeLog& log, size_t end);
  /// Between two judged records.
  [[nodiscard]] matching::UncertainPose step(size_t from, size_t to) const;
  [[nodiscard]] bool isReversed(size_t record) const { return records_[record].is_reversed; }
  void learn(size_t from, size_t to, const Pose& true_step);
  /// For a new pass over the records, with what was learned.
  [[nodiscard]] MendedOdometry rewound() const;
  [[nodiscard]] size_t size() const { return records_.size(); }

 private:
  struct Record {
    /// With reversals put right.
    Pose pose;
    /// The motion to the next record.
    Pose ahead;
    bool is_reversed;
  };

  [[nodiscard]] Pose delayed(size_t record, double delay_records) const;

  matching::OdometryModel wheels_;
  Column<Record> records_;
  /// The log-odds of reversing, by the records so far.
  double reversing_odds_ = -20;
  /// Once one reversal was beyond doubt, less evidence will do for the next.
  bool hides_reversals_ = false;
  /// The longest step lately.
  double top_speed_m_ = 1e-9;
  /// How many records later than its readings a record's odometry was taken.
  double delay_records_ = 0;
  double delay_information_ = 1;
};

}  // namespace cairn::mapping
