#include "core/stereo/landmark.h"

namespace cairn::stereo {

std::string_view describe(Verdict verdict) {
  switch (verdict) {
    case Verdict::kAccepted:
      return "is a landmark";
    case Verdict::kAtBorder:
      return "is too near the edge of one of the pictures";
    case Verdict::kNoLikeness:
      return "looks like nothing in its row of the right picture, where it may be hidden";
    case Verdict::kAmbiguous:
      return "matches two places of the right picture about equally well";
    case Verdict::kOneSided:
      return "matches a place that matches as well elsewhere in the left picture";
    case Verdict::kDepthEdge:
      return "lies on a depth edge, where its surroundings have two distances";
    case Verdict::kOffRow:
      return "matches above or below its row";
    case Verdict::kTooFar:
      return "has too little disparity to give a distance";
    case Verdict::kRepeated:
      return "belongs to a pattern that repeats along its row, surroundings and all";
    case Verdict::kCrowded:
      return "is too near a better landmark";
    case Verdict::kOutranked:
      return "matches, but enough better landmarks were found";
    case Verdict::kUnpaired:
      return "won the left field, but the right field had no winner in its row";
    case Verdict::kNoPeak:
      return "is no peak of the saliency";
  }
  return {};
}

}  // namespace cairn::stereo
