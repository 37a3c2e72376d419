#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/plan/frame.h"

namespace cairn::plan {

/// What a person said about a place. No retuning touches it.
struct Mark {
  /// Made by hand, or a picked landmark that was accepted or rejected.
  enum class Kind { kMade, kAccepted, kRejected };
  static constexpr std::array<const char*, 3> kKindNames = {"made", "accepted", "rejected"};

  int id = 0;
  Pixel at;
  Kind kind = Kind::kMade;
  std::string name;
  std::string note;

  [[nodiscard]] const char* kindName() const { return kKindNames.at(static_cast<size_t>(kind)); }
  bool operator==(const Mark&) const = default;
};

/// Appends the mark under an id of its own, which it returns. Marks so stay in the order of their ids.
inline int addMark(std::vector<Mark>& marks, Mark mark) {
  mark.id = marks.empty() ? 1 : marks.back().id + 1;
  return marks.emplace_back(std::move(mark)).id;
}

}  // namespace cairn::plan
