#pragma once

#include "core/omni/localiser.h"
#include "core/omni/subspace/describer.h"
#include "core/omni/subspace/heading_check.h"
#include "core/omni/subspace/projections.h"

namespace cairn::omni {

/// The paper's method: recognises a situation, drops a blocked sector, and projects the pseudo-segments that remain
/// onto that situation's ORF vectors or eigenvectors.
class SubspaceLocaliser : public Localiser {
 public:
  SubspaceLocaliser(std::span<const View> views, const Settings& settings, const Progress& progress);

  [[nodiscard]] Estimate locate(const cv::Mat& panorama, const std::optional<Vicinity>& vicinity) const override;
  [[nodiscard]] const Situations& situations() const override { return situations_; }
  [[nodiscard]] double distance(size_t one, size_t other) const override;

  /// The weight of each pixel in a situation's estimate along `direction`, per metre; NaN in the gaps.
  [[nodiscard]] cv::Mat1f weights(size_t situation, Point direction) const;

 private:
  /// One matrix for each sector, with a row for each image.
  using BySector = std::vector<cv::Mat1f>;
  using Open = std::vector<bool>;

  struct LocalModel {
    /// One for each sector.
    std::vector<Projection> eigenspaces;
    /// One for each pseudo-segment.
    std::vector<Regression> regressions;
    std::vector<Link> manifold;
    double sigma_m = 0;
    /// The mean squared distance between the features of neighbours.
    double step = 0;
  };
  struct Vote {
    Point position;
    double variance_m2 = 0;
  };

  [[nodiscard]] BySector describe(const cv::Mat& panorama) const;
  [[nodiscard]] LocalModel learn(const std::vector<size_t>& members, const Mesh& mesh, const Progress& progress) const;
  void learnGlobalEigenspaces(const Progress& progress);
  [[nodiscard]] Open openSectors(const cv::Mat1d& residuals) const;
  [[nodiscard]] Vote vote(const LocalModel& model, const BySector& seen, const Open& open) const;
  [[nodiscard]] std::vector<double> misfits(const std::vector<size_t>& candidates, const BySector& seen,
                                            const cv::Mat1d& residuals, const Open& open) const;

  Settings settings_;
  cv::Size size_;
  std::vector<Feature> features_;
  std::vector<Sector> sectors_;
  std::vector<std::vector<size_t>> segments_;
  std::vector<Describer> describers_;
  std::vector<Viewpoint> places_;
  BySector taught_;
  Situations situations_;
  std::vector<std::vector<size_t>> links_of_view_;
  std::vector<LocalModel> models_;
  std::optional<HeadingCheck> heading_check_;
  /// For each sector: the global eigenspace, and where the taught images lie in it.
  std::vector<Projection> global_;
  std::vector<cv::Mat1d> projected_;
};

}  // namespace cairn::omni
