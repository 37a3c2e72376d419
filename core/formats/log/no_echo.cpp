#include "core/formats/log/no_echo.h"

#include <set>

#include "core/common/text.h"
#include "core/formats/log/rewriting.h"

namespace cairn {
namespace {

constexpr size_t kReadingsToFindCode = 100'000;
constexpr size_t kFewestRecordsToFindCode = 200;
constexpr size_t kFewestCodes = 20;
constexpr double kLeastShareOfCodes = 0.002;
constexpr size_t kFewestSonarCodes = 8;
constexpr size_t kFewestOtherValues = 10;
constexpr double kLeastTravelAtCodeM = 0.3;

std::vector<size_t> spreadRecords(const RangeLog& log) {
  const size_t wanted = std::max(kFewestRecordsToFindCode, kReadingsToFindCode / log.rig().sensors.size());
  std::vector<size_t> records;
  for (size_t record = 0; record < log.size(); record += log.size() / wanted + 1) records.push_back(record);
  return records;
}

// A standing robot also repeats its farthest reading, but only in the few beams that point at that corner.
float laserCode(const RangeLog& log, const std::vector<size_t>& records) {
  float largest_m = 0;
  for (const size_t record : records) {
    for (const float range_m : log.rangesM(record)) largest_m = range_m > largest_m ? range_m : largest_m;
  }
  std::vector<bool> gave(log.rig().sensors.size());
  size_t count = 0;
  for (const size_t record : records) {
    const auto ranges_m = log.rangesM(record);
    for (size_t beam = 0; beam < gave.size(); ++beam) {
      if (ranges_m[beam] != largest_m) continue;
      gave[beam] = true;
      ++count;
    }
  }
  const bool common =
      count >= kFewestCodes &&
      static_cast<double>(count) > kLeastShareOfCodes * static_cast<double>(records.size() * gave.size());
  const bool from_many = std::ranges::count(gave, true) >= std::max<ptrdiff_t>(std::ssize(gave) / 10, 8);
  return common && from_many ? largest_m : kNoReading;
}

// A wall gives a spread of readings. A code is one exact value, far commoner than those just below it, which a
// sensor that is otherwise noisy repeats while the robot moves on.
float sonarCode(const RangeLog& log, const std::vector<size_t>& records, size_t sensor) {
  std::vector<float> echoes_m;
  for (const size_t record : records) {
    if (const float range_m = log.rangesM(record)[sensor]; !std::isnan(range_m)) echoes_m.push_back(range_m);
  }
  if (echoes_m.empty()) return kNoReading;
  const float largest_m = std::ranges::max(echoes_m);
  const size_t count = std::erase(echoes_m, largest_m);
  if (count < kFewestSonarCodes) return kNoReading;
  std::ranges::sort(echoes_m);
  size_t values = 0;
  for (auto value = echoes_m.begin(); value != echoes_m.end(); ++values) {
    const auto next = std::upper_bound(value, echoes_m.end(), *value);
    if (*value > 0.9F * largest_m && 4 * static_cast<size_t>(next - value) > count) return kNoReading;
    value = next;
  }
  if (values < kFewestOtherValues || echoes_m[echoes_m.size() / 10] > 0.8F * largest_m) return kNoReading;
  double travel_m = 0;
  for (size_t i = 1; i < records.size(); ++i) {
    if (log.rangesM(records[i])[sensor] == largest_m)
      travel_m += log.travelM()[records[i]] - log.travelM()[records[i - 1]];
  }
  return travel_m >= kLeastTravelAtCodeM ? largest_m : kNoReading;
}

bool nothingLiesBeyond(const RangeLog& log, float range_m) {
  const std::span<const float> all_m(log.rangesM(0).data(), log.size() * log.rig().sensors.size());
  return std::ranges::none_of(all_m, [=](float other_m) { return other_m > range_m; });
}

}  // namespace

void repairUndeclaredNoEcho(LoadedLog& loaded) {
  const RangeLog log = loaded.log;
  if (std::isfinite(log.noEchoM())) return;
  const std::vector<size_t> records = spreadRecords(log);
  const bool is_laser = log.rig().isLaser();
  std::vector<float> codes_m(log.rig().sensors.size(), is_laser ? laserCode(log, records) : kNoReading);
  std::set<float> found_m;
  for (size_t sensor = 0; sensor < codes_m.size(); ++sensor) {
    if (!is_laser) codes_m[sensor] = sonarCode(log, records, sensor);
    if (!std::isnan(codes_m[sensor])) found_m.insert(codes_m[sensor]);
  }
  if (found_m.empty()) return;
  Rig rig = log.rig();
  if (nothingLiesBeyond(log, *found_m.rbegin())) rig.reach_m = *found_m.rbegin();
  const auto reach_m = static_cast<float>(rig.reach_m);
  loaded.log = rewritten(log, std::move(rig), log.hasPoses(), [&](RecordDraft& draft) {
    for (size_t i = 0; i < codes_m.size(); ++i) {
      if (draft.ranges_m[i] == codes_m[i] && codes_m[i] < reach_m) draft.ranges_m[i] = kNoEcho;
    }
  });
  std::vector<std::string> values;
  for (const float code_m : found_m) values.push_back(fmt::format("{} m", code_m));
  loaded.notes.push_back(
      fmt::format("the largest reading, {}, is too common to be real: it is no echo", joined(values, " or ")));
}

}  // namespace cairn
