#include "core/common/log_survey.h"

#include "core/common/heading_check.h"
#include "core/common/text.h"

namespace cairn {
namespace {

constexpr double kCommonShare = 0.002;
constexpr size_t kRecordsToCallDead = 50;

void surveyReadings(const RangeLog& log, LogSurvey& found) {
  const size_t sensors = log.rig().sensors.size();
  std::vector<float> least(sensors, std::numeric_limits<float>::infinity());
  std::vector<float> most(sensors, 0);
  size_t nones = 0;
  for (size_t record = 0; record < log.size(); ++record) {
    const auto ranges_m = log.rangesM(record);
    for (size_t i = 0; i < sensors; ++i) {
      nones += std::isnan(ranges_m[i]) ? 1 : 0;
      least[i] = std::min(least[i], ranges_m[i]);
      most[i] = std::max(most[i], ranges_m[i]);
    }
  }
  const float largest_m = std::ranges::max(most);
  std::ptrdiff_t at_largest = 0;
  for (size_t record = 0; record < log.size(); ++record)
    at_largest += std::ranges::count(log.rangesM(record), largest_m);
  const auto readings = static_cast<double>(log.size() * sensors);
  found.none_share = static_cast<double>(nones) / readings;
  if (at_largest >= 20 && static_cast<double>(at_largest) > kCommonShare * readings && largest_m > 0) {
    found.no_echo_m = largest_m;
  }
  if (std::isfinite(log.noEchoM())) found.no_echo_m = log.noEchoM();
  std::vector<std::string> dead;
  for (size_t i = 0; i < sensors; ++i) {
    if (least[i] >= most[i]) dead.push_back(log.rig().sensors[i].name);
  }
  if (dead.empty() || log.size() < kRecordsToCallDead) return;
  const size_t count = dead.size();
  dead.resize(std::min<size_t>(count, 4));
  found.suspicions.push_back(fmt::format("{} of {} sensors never change or never answer: {}{}", count, sensors,
                                         joined(dead), count > dead.size() ? ", ..." : ""));
}

template <class Happens>
void suspect(const RangeLog& log, LogSurvey& found, std::string_view what, std::string_view outcome,
             const Happens& happens) {
  size_t count = 0;
  size_t first = 0;
  for (size_t record = 1; record < log.size(); ++record) {
    if (happens(record) && count++ == 0) first = record;
  }
  if (count == 0) return;
  found.suspicions.push_back(count == 1
                                 ? fmt::format("{} at record {}; {}", what, first, outcome)
                                 : fmt::format("{} {} times, first at record {}; {}", what, count, first, outcome));
}

}  // namespace

LogSurvey survey(const RangeLog& log) {
  LogSurvey found;
  if (log.empty()) return found;
  surveyReadings(log, found);
  const auto& times_s = log.timesS();
  if (!times_s.empty())
    suspect(log, found, "time runs backwards", "landmarks go by travel, and are not affected",
            [&](size_t i) { return times_s[i] < times_s[i - 1]; });
  suspect(log, found, "odometry jumps", "a jump counts as no travel",
          [&](size_t i) { return log.motions()[i] == Motion::kJump; });
  for (size_t i = 1; i < log.size(); ++i) {
    if (log.motions()[i] == Motion::kReversing) found.reversing_m += log.travelM()[i] - log.travelM()[i - 1];
  }
  if (const HeadingVerdict headings = checkHeadings(log); headings.clockwise_from_rad) {
    found.suspicions.emplace_back("the heading turns against the travel: it runs clockwise");
  } else if (headings.unrelated || headings.askew) {
    found.suspicions.emplace_back(
        "the heading does not point along the travel. Unless the robot drives sideways, check its unit, zero and "
        "sense");
  } else if (2 * found.reversing_m > log.lengthM()) {
    found.suspicions.emplace_back("the robot mostly reverses, where no landmarks are picked; is the heading right?");
  }
  if (const auto moves = checkMoves(log); !moves) found.suspicions.emplace_back(moves.error().what());
  return found;
}

Result<void> checkMoves(const RangeLog& log) {
  if (log.lengthM() >= Odometer::kJitterM) return {};
  if (std::ranges::count(log.motions(), Motion::kJump) > std::ssize(log.motions()) / 4) {
    return tl::unexpected(
        Error("the odometry leaps more than {} m from record to record. If it is not in metres, "
              "state its unit in the header, as in x_mm (--columns)",
              Odometer::kJumpM));
  }
  return tl::unexpected(
      Error("by its poses the robot never moves. If it did, give the metres from one record to "
            "the next (--step) or a speed (--speed)"));
}

Table describe(const RangeLog& log, const LogSurvey& found, const std::vector<std::string>& notes) {
  const Rig& rig = log.rig();
  std::vector<Table::Row> rows = {{"records", log.size()},
                                  {"sensors", rig.sensors.size()},
                                  {"travel_m", rounded(log.lengthM(), 3)},
                                  {"reversing_m", rounded(found.reversing_m, 3)},
                                  {"odometry", log.hasPoses() ? "poses" : "distance only"},
                                  {"none_share", rounded(found.none_share, 4)}};
  if (!log.timesS().empty()) rows.push_back({"duration_s", rounded(log.timesS().back() - log.timesS().front(), 3)});
  if (!rig.name.empty()) rows.push_back({"layout", rig.name + (rig.approximate ? " (approximate)" : "")});
  if (std::isfinite(rig.reach_m)) rows.push_back({"reach_m", significant(rig.reach_m, 6)});
  if (std::isfinite(found.no_echo_m)) rows.push_back({"no_echo_m", found.no_echo_m});
  if (rig.simulated) rows.push_back({"simulated", "true"});
  for (const auto* list : {&notes, &found.suspicions}) {
    for (const std::string& text : *list) rows.push_back({"suspect", text});
  }
  return Table::of({"property", "value"}, std::move(rows));
}

}  // namespace cairn
