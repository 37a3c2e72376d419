#pragma once

#include "core/omni/camera/unwrapper.h"
#include "core/omni/localiser.h"
#include "core/omni/morph/cell_fit.h"
#include "core/omni/morph/survey.h"
#include "core/omni/morph/view_memory.h"

namespace cairn::omni {

/// The robust method: finds the taught views most like a panorama at any heading, then the place between them whose
/// predicted view fits it best.
class MorphLocaliser : public Localiser {
 public:
  /// Without a survey, one is made, which is nearly all of the work.
  MorphLocaliser(std::span<const View> views, const Unwrapper& unwrapper, const Settings& settings,
                 std::optional<Survey> survey, const Progress& progress);

  [[nodiscard]] Estimate locate(const cv::Mat& panorama, const std::optional<Vicinity>& vicinity) const override;
  [[nodiscard]] const Situations& situations() const override { return situations_; }
  [[nodiscard]] double distance(size_t one, size_t other) const override;
  [[nodiscard]] const Survey& survey() const { return survey_; }

 private:
  /// The views at a cell's corners, and the links along its sides.
  struct Outline {
    std::vector<size_t> views;
    std::vector<size_t> links;
  };
  struct Solution;

  void outlineCells();
  [[nodiscard]] Point middleOf(size_t link) const;
  [[nodiscard]] Point positionOf(const Match& match) const;
  [[nodiscard]] Cell cellOf(const Outline& outline) const;
  [[nodiscard]] std::vector<Match> shortlist(const Ring& appearance, std::vector<Match>& rough, size_t count) const;
  void addCellsBeyond(const Solution& solution, std::vector<size_t>& open) const;
  [[nodiscard]] double mostMismatchIn(const Outline& outline) const;
  [[nodiscard]] Solution solveFrom(const Ring& appearance, const Match& start) const;
  [[nodiscard]] Estimate judge(const Ring& appearance, const std::vector<Match>& matches) const;

  Settings settings_;
  cv::Mat hidden_;
  Survey survey_;
  std::vector<Point> positions_;
  std::vector<double> elevations_rad_;
  /// Every taught view, turned to heading zero, and then the middles of the links whose ends look unlike each other.
  ViewMemory memory_;
  /// For each entry of the memory, the two taught views that it lies between; for a taught view, itself twice.
  std::vector<Link> entries_;
  double usual_roughness_ = 0;
  std::vector<std::vector<size_t>> links_of_view_;
  std::vector<Outline> outlines_;
  std::vector<std::vector<size_t>> cells_of_view_;
  Situations situations_;
};

}  // namespace cairn::omni
