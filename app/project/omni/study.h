#pragma once

#include "app/project/omni/set_item.h"
#include "core/formats/omni/evaluation.h"

namespace cairn::omni {

/// All that a study depends on.
struct StudyRequest {
  /// An image set's item's; empty if there is none.
  std::map<std::string, Path> files;
  SetOptions options;
  Settings settings;
  /// A stored model to locate with, in place of teaching one; may be empty.
  Path model_file;
  /// For pictures without poses and without a stored model: the set whose model locates them; may be empty.
  std::map<std::string, Path> teacher_files;
  SetOptions teacher_options;

  /// A study takes what it can from any earlier one.
  [[nodiscard]] static bool continues(const StudyRequest& /*earlier*/) { return true; }
  bool operator==(const StudyRequest&) const = default;
};

/// One model, and what it says about each image.
struct Trial {
  std::string name;
  /// What it was asked to use.
  Settings settings;
  std::optional<Model> model;
  /// Why there is no model.
  std::string failure;
  /// These two are empty without a model. The second is how far along the route each estimate lies.
  Estimates estimates;
  std::vector<double> along_m;
};

struct StudyStages;

/// An image set, unwrapped, taught and tested: all that the Panorama page shows of it.
struct Study {
  StudyRequest request;
  /// Why the set, its mirror or the stored model cannot be used. What could be read is still there.
  std::string failure;
  /// With the taught images as chosen.
  ImageSet set;
  bool has_places = false;
  bool is_bag = false;
  std::optional<Unwrapper> unwrapper;
  std::vector<Result<cv::Mat>> panoramas;
  /// The distance of each image along the route; empty for an area.
  std::vector<double> along_m;

  /// Of the request's teacher; null if it has none.
  std::shared_ptr<const Study> teacher;
  /// Whether the model was not taught from this set. Its camera then holds, and the set's own options do not.
  bool has_given_model = false;

  /// With the project's settings or the stored model, and then with the preset that they are not.
  Trial own;
  Trial other;
  /// Of the first trial's taught views along a route, and which images those are.
  Overlap overlap;
  std::vector<size_t> taught_images;
  /// The first trial's estimates, as the command line lists them.
  Table images;
  /// What the next study may take over.
  std::shared_ptr<const StudyStages> stages;

  /// Takes from `earlier` whatever the request leaves as it was.
  static Study of(const StudyRequest& request, const Study& earlier, const Progress& progress);

  /// The trial with ORF or PCA weights; null if neither has any.
  [[nodiscard]] const Trial* linearTrial() const;
  /// A line for each thing that the user should know.
  [[nodiscard]] std::vector<std::string> notes() const;
};

}  // namespace cairn::omni
