#include "core/stereo/landmark.h"

namespace cairn::stereo {

std::string_view describe(MatchStatus status) {
  switch (status) {
    case MatchStatus::kAccepted:
      return "is a landmark";
    case MatchStatus::kAtBorder:
      return "is too near the edge of one of the pictures";
    case MatchStatus::kNoLikeness:
      return "looks like nothing in its row of the right picture, where it may be hidden";
    case MatchStatus::kAmbiguous:
      return "matches two places of the right picture about equally well";
    case MatchStatus::kOneSided:
      return "matches a place that matches as well elsewhere in the left picture";
    case MatchStatus::kDepthEdge:
      return "lies on a depth edge, where its surroundings have two distances";
    case MatchStatus::kOffRow:
      return "matches above or below its row";
    case MatchStatus::kTooFar:
      return "has too little disparity to give a distance";
    case MatchStatus::kRepeated:
      return "belongs to a pattern that repeats along its row, surroundings and all";
    case MatchStatus::kCrowded:
      return "is too near a better landmark";
    case MatchStatus::kOutranked:
      return "matches, but enough better landmarks were found";
    case MatchStatus::kUnpaired:
      return "won the left field, but the right field had no winner in its row";
    case MatchStatus::kNoPeak:
      return "is no peak of the saliency";
  }
  return {};
}

}  // namespace cairn::stereo
