#include "core/stereo/scan.h"

#include <opencv2/imgproc.hpp>

#include "core/stereo/detect/maxima.h"

namespace cairn::stereo {
namespace {

constexpr int kMostTurns = 4;
constexpr int kTriesPerTarget = 4;
/// Once the heads have turned to a target, its disparity is sought only this far from zero, and half as far after each
/// turn.
constexpr double kNarrowedShare = 0.04;
/// Neighbouring views overlap by this share, so that no target is at the border of both.
constexpr double kViewOverlap = 0.08;

/// The middles of the fewest views of `view_rad` that cover from `low_rad` to `high_rad`.
std::vector<double> viewCentres(double low_rad, double high_rad, double view_rad) {
  const double span_rad = std::max(high_rad - low_rad, 0.0);
  const int count = std::max(1, static_cast<int>(std::ceil(span_rad / view_rad / (1 - kViewOverlap))));
  std::vector<double> centres;
  centres.reserve(static_cast<size_t>(count));
  for (int i = 0; i < count; ++i) centres.push_back(low_rad + (i + 0.5) * span_rad / count);
  return centres;
}

/// The rows of `picture` around the line through `through` with the slope `slope`, sheared so that it is the middle
/// row.
void cutAlongLine(const cv::Mat& picture, Spot through, double slope, GreyPicture& grey) {
  cv::Mat strip;
  const cv::Matx23d to_source(1, 0, 0, slope, 1, through.y - slope * through.x - kSmallestSidePx / 2.0);
  cv::warpAffine(picture, strip, to_source, {picture.cols, kSmallestSidePx}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  makeGrey(viewOf(strip), grey);
}

/// The cameras at one gaze.
struct HeadView {
  Gaze gaze;
  PicturePair pictures;
  /// How far the right picture was moved up before its features were taken, so that the middle rows correspond.
  int lift_px = 0;
  PicturePair lifted;
  Eyes eyes;
  FieldSearch search;
};

struct PairedTarget {
  TargetCoordinates seen;
  Bearing place;
};

class Scanner {
 public:
  Scanner(const ScanJob& job, const Settings& settings) : job_(job), model_(job.model), settings_(settings) {
    settings_.selection = Selection::kFields;
  }

  Scan run(const Progress& progress) {
    const GazeLimits reach = job_.cameras.head->limits();
    const double half_pan_rad = radians(settings_.scan_pan_deg / 2);
    const double half_tilt_rad = radians(settings_.scan_tilt_deg / 2);
    limits_ = {std::max(reach.min_pan_rad, -half_pan_rad), std::min(reach.max_pan_rad, half_pan_rad),
               std::max(reach.min_tilt_rad, -half_tilt_rad), std::min(reach.max_tilt_rad, half_tilt_rad)};
    if (limits_.min_pan_rad > limits_.max_pan_rad || limits_.min_tilt_rad > limits_.max_tilt_rad)
      throw Error("the heads reach no part of the scan's range");
    const auto angle_of = [&](int side_px) { return 2 * std::atan(side_px / 2.0 / model_.cameras[kLeft].focal_px); };
    std::vector<double> pans = viewCentres(limits_.min_pan_rad, limits_.max_pan_rad, angle_of(model_.size.width));
    const std::vector<double> tilts =
        viewCentres(limits_.min_tilt_rad, limits_.max_tilt_rad, angle_of(model_.size.height));
    size_t done = 0;
    for (const double tilt_rad : tilts) {
      for (const double pan_rad : pans)
        explore({pan_rad, tilt_rad, 1e5}, progress.step(done++, pans.size() * tilts.size()));
      std::ranges::reverse(pans);
    }
    return scan_;
  }

 private:
  [[nodiscard]] double spacing() const { return spacingPx(model_.size.width, model_.size.height, settings_); }
  [[nodiscard]] Spot middle() const { return {(model_.size.width - 1) / 2.0, (model_.size.height - 1) / 2.0}; }

  void turn(HeadView& view, const Gaze& gaze, const Progress& progress) {
    progress.report(0);
    view.gaze = orThrow(job_.cameras.head->turnTo(gaze, progress));
    view.pictures = job_.cameras.grab(progress);
    ++scan_.pairs_taken;
    checkPictures(view.pictures);
    if (view.pictures.left.size() != model_.size) {
      throw Error("the head was calibrated for another size: {} x {}, and the pictures are {} x {}", model_.size.width,
                  model_.size.height, view.pictures.left.cols, view.pictures.left.rows);
    }
  }

  void look(HeadView& view, DisparityRange range, double lift_px, const MapValues& weights) const {
    view.lift_px = static_cast<int>(std::lround(lift_px));
    cv::Mat lifted;
    cv::warpAffine(view.pictures.right, lifted, cv::Matx23d(1, 0, 0, 0, 1, -view.lift_px), model_.size,
                   cv::INTER_NEAREST, cv::BORDER_REPLICATE);
    view.lifted = {view.pictures.left, lifted};
    view.eyes.look(view.lifted, range, weights, settings_, true);
  }

  void show(const HeadView& view, const std::optional<PairedTarget>& target) const {
    if (!job_.watch) return;
    ScanMoment moment{view.lifted, view.eyes, view.search, scan_, {}, {}, view.gaze};
    for (const ScanLandmark& known : scan_.landmarks) moment.places.push_back(placesIn(view, known.triangulated));
    if (target) moment.target = placesIn(view, target->place);
    job_.watch(moment);
  }

  // Off to the side, the partner of a place lies on a sloping line. Shearing both pictures makes that line a row.
  Match refine(const HeadView& view, Spot left, const SearchLine& line) {
    cutAlongLine(view.pictures.left, left, -line.slope, strips_[kLeft]);
    cutAlongLine(view.pictures.right, {left.x, left.y + line.rowsDownAt(0)}, -line.slope, strips_[kRight]);
    const GreyPair pair{&strips_[kLeft], &strips_[kRight], line.range, view.eyes.greys().level};
    const Spot in_strip{left.x, kSmallestSidePx / 2.0};
    Match match = matcher_.measure(pair, in_strip, settings_);
    if (match.accepted()) match.status = matcher_.verify(pair, in_strip, match);
    if (match.accepted() && match.mismatch > kWorstMismatch) match.status = MatchStatus::kDepthEdge;
    match.row_offset_px += line.rowsDownAt(match.disparity_px);
    return match;
  }

  std::optional<PairedTarget> pairUp(HeadView& view, const Fixation& fixation) {
    Landmark target{fixation.left.pixel()};
    if (settings_.refine) target.pixel = anchorNear(*view.eyes.greys().left, target.pixel);
    SearchLine line = model_.searchLine(view.gaze, target.pixel, settings_.nearest_m);
    if (!fixation.won) return std::nullopt;
    if (settings_.refine) {
      target.match = refine(view, target.pixel, line);
    } else {
      line.rows_down_px -= view.lift_px;
      target.match = settings_.attention
                         ? attend(view.eyes.maps(kLeft), fixation.left, view.eyes.maps(kRight), line, settings_)
                         : pairing_.pair(view.eyes.maps(kLeft), fixation, view.eyes.maps(kRight), line, view.search);
      target.match.row_offset_px += view.lift_px;
    }
    if (!target.match.accepted()) return std::nullopt;
    const TargetCoordinates seen{target.pixel, target.rightPixel(), view.gaze};
    const std::optional<Bearing> place = model_.triangulate(seen, target.match.sigma_px);
    return place ? std::optional(PairedTarget{seen, *place}) : std::nullopt;
  }

  /// The paper's linear estimate: a pixel is the same angle everywhere.
  [[nodiscard]] Gaze gazeTowards(const TargetCoordinates& seen) const {
    const auto angle = [&](Eye eye, double offset_px) { return offset_px / model_.cameras[eye].focal_px; };
    const double tilt_rad =
        seen.gaze.tilt_rad - (angle(kLeft, seen.left.y - middle().y) + angle(kRight, seen.right.y - middle().y)) / 2;
    return {seen.gaze.left_pan_rad - angle(kLeft, seen.left.x - middle().x) / std::cos(tilt_rad),
            seen.gaze.right_pan_rad - angle(kRight, seen.right.x - middle().x) / std::cos(tilt_rad), tilt_rad};
  }

  [[nodiscard]] bool isCentred(const TargetCoordinates& seen) const {
    return std::max({std::abs(seen.left.x - middle().x), std::abs(seen.right.x - middle().x),
                     std::abs((seen.left.y + seen.right.y) / 2 - middle().y)}) <= settings_.centred_px;
  }

  [[nodiscard]] std::array<Spot, 2> placesIn(const HeadView& view, const Bearing& place) const {
    const Spot right = model_.pose(kRight, view.gaze).project(place.point());
    return {model_.pose(kLeft, view.gaze).project(place.point()), {right.x, right.y - view.lift_px}};
  }

  /// Turns until the target is centred. Nothing if it is lost on the way.
  std::optional<PairedTarget> pursue(PairedTarget target, MapCell winner, const Progress& progress) {
    const MapValues weights =
        biasedTowards(mapWeights(settings_), station_.eyes.maps(kLeft).at(winner.x, winner.y), settings_.bias);
    pursuit_.search = station_.search;
    std::array<Spot, 2> before = placesIn(station_, target.place);
    double reach_px = kNarrowedShare * model_.size.width;
    for (int turns = 0; !isCentred(target.seen); ++turns, reach_px /= 2) {
      if (turns == kMostTurns) return std::nullopt;
      turn(pursuit_, gazeTowards(target.seen), progress);
      pursuit_.lift_px = 0;
      const auto [left, right] = placesIn(pursuit_, target.place);
      if (distance(left, middle()) > model_.size.height / 2.0) return std::nullopt;
      const DisparityRange range{left.x - right.x - reach_px, left.x - right.x + reach_px};
      look(pursuit_, range, right.y - left.y, weights);

      const std::array<Spot, 2> now = placesIn(pursuit_, target.place);
      const auto moved = [&](Eye eye) {
        return MapCell{cvRound((now[eye].x - before[eye].x) / kCellPx),
                       cvRound((now[eye].y - before[eye].y) / kCellPx)};
      };
      pursuit_.search.follow(pursuit_.eyes.saliency(kLeft), pursuit_.eyes.saliency(kRight),
                             {moved(kLeft), moved(kRight)}, range);
      const Fixation fixation = pursuit_.search.settle();
      const std::optional<PairedTarget> again = pairUp(pursuit_, fixation);
      show(pursuit_, again);
      if (!again || !agree(*again, target, distance(fixation.left.pixel(), left), reach_px)) return std::nullopt;
      target = *again;
      before = now;
    }
    return target;
  }

  /// Whether the fields stayed with the target, and the second look bears out the first.
  [[nodiscard]] bool agree(const PairedTarget& again, const PairedTarget& first, double drift_px,
                           double reach_px) const {
    const double change_px = model_.baseline_m * model_.cameras[kLeft].focal_px * std::cos(first.place.azimuth_rad) *
                             std::abs(1 / again.place.distance_m - 1 / first.place.distance_m);
    return drift_px <= spacing() && change_px <= reach_px;
  }

  void explore(const Bearing& direction, const Progress& progress) {
    turn(station_, model_.gazeAt(direction.point()), progress);
    const SearchLine line = model_.searchLine(station_.gaze, middle(), settings_.nearest_m);
    look(station_, line.range, line.rowsDownAt(line.range.least_px), mapWeights(settings_));
    station_.search.start(station_.eyes.saliency(kLeft), station_.eyes.saliency(kRight), line.range, settings_);
    for (const ScanLandmark& known : scan_.landmarks) {
      const std::array<Spot, 2> places = placesIn(station_, known.triangulated);
      if (distance(places[kLeft], middle()) < model_.size.width)
        station_.search.moveOn({places, spacing(), kRememberedInhibition});
    }

    const auto wanted = static_cast<size_t>(settings_.targets_per_view);
    for (size_t tries = 0, turned_to = 0; tries < kTriesPerTarget * wanted && turned_to < wanted; ++tries) {
      const Fixation fixation = station_.search.settle();
      const std::optional<PairedTarget> target = pairUp(station_, fixation);
      show(station_, target);
      if (target && limits_.clamped(gazeTowards(target->seen)) == gazeTowards(target->seen)) {
        ++scan_.pursued;
        declare(pursue(*target, fixation.left, progress.step(turned_to++, wanted)));
      }
      const Spot right =
          target ? placesIn(station_, target->place)[kRight] : station_.search.fields().leader(kRight).pixel();
      station_.search.moveOn({{fixation.left.pixel(), right}, spacing()});
    }
  }

  void declare(const std::optional<PairedTarget>& target) {
    if (!target) {
      ++scan_.lost;
      return;
    }
    addSighting(scan_.landmarks,
                {target->seen, target->place, job_.net ? job_.net->locate(target->seen) : std::nullopt},
                spacing() / 2 / model_.cameras[kLeft].focal_px);
  }

  /// The inhibition of a landmark found in an earlier view has faded to this.
  static constexpr double kRememberedInhibition = 0.5;
  static constexpr double kWorstMismatch = 0.2;

  const ScanJob& job_;
  const HeadModel& model_;
  Settings settings_;
  GazeLimits limits_;
  Scan scan_;
  HeadView station_;
  HeadView pursuit_;
  FieldPairing pairing_;
  Matcher matcher_;
  std::array<GreyPicture, 2> strips_;
};

}  // namespace

Result<Scan> scan(const ScanJob& job, const Settings& settings, const Progress& progress) {
  return guarded([&] { return Scanner(job, settings).run(progress); });
}

void addSighting(std::vector<ScanLandmark>& landmarks, const ScanLandmark& sighting, double angle_rad) {
  const Bearing& now = sighting.triangulated;
  const auto same = std::ranges::find_if(landmarks, [&](const ScanLandmark& known) {
    const Bearing& old = known.triangulated;
    const double tolerance_m = std::max(3 * std::hypot(old.sigma_m, now.sigma_m), 0.05 * old.distance_m);
    return cv::norm(cv::normalize(old.point()) - cv::normalize(now.point())) <= angle_rad &&
           std::abs(old.distance_m - now.distance_m) <= tolerance_m;
  });
  if (same == landmarks.end()) return landmarks.push_back(sighting);

  // The direction stays that of the first sighting, whose seven coordinates are kept.
  Bearing& old = same->triangulated;
  const double share = old.sigma_m * old.sigma_m / (old.sigma_m * old.sigma_m + now.sigma_m * now.sigma_m);
  old.distance_m = std::lerp(old.distance_m, now.distance_m, share);
  old.sigma_m *= std::sqrt(1 - share);
  if (same->by_net && sighting.by_net)
    same->by_net->distance_m = std::lerp(same->by_net->distance_m, sighting.by_net->distance_m, share);
  ++same->sightings;
}

Table scanTable(const Scan& scan) {
  std::vector<Table::Row> rows;
  const auto angle = [](double angle_rad) { return rounded(degrees(angle_rad), 3); };
  for (const auto& [seen, place, by_net, sightings] : scan.landmarks) {
    const Bearing net = by_net.value_or(Bearing{std::nan(""), std::nan(""), std::nan("")});
    rows.push_back({rows.size() + 1, angle(place.azimuth_rad), angle(place.elevation_rad), rounded(place.distance_m, 4),
                    significant(place.sigma_m, 2), angle(net.azimuth_rad), angle(net.elevation_rad),
                    rounded(net.distance_m, 4), sightings, rounded(seen.left.x, 2), rounded(seen.left.y, 2),
                    rounded(seen.right.x, 2), rounded(seen.right.y, 2), angle(seen.gaze.left_pan_rad),
                    angle(seen.gaze.right_pan_rad), angle(seen.gaze.tilt_rad)});
  }
  return Table::of({"id", "azimuth_deg", "elevation_deg", "distance_m", "sigma_m", "net_azimuth_deg",
                    "net_elevation_deg", "net_distance_m", "sightings", "left_x_px", "left_y_px", "right_x_px",
                    "right_y_px", "left_pan_deg", "right_pan_deg", "tilt_deg"},
                   rows);
}

}  // namespace cairn::stereo
