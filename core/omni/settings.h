#pragma once

#include "core/common/schema.h"
#include "core/common/tuning.h"

namespace cairn::omni {

enum Stage { kImage, kAppearance, kSectors, kLearning, kSituations, kLocating };

enum class Method { kMorph, kOrf, kPca };
enum class Solver { kClosedForm, kRule };
enum class Grouping { kOverlap, kSize, kOne };
enum class Recognition { kManifold, kVariance, kResidual };

/// The defaults are the robust preset. settings.cpp explains each member and gives its range.
struct Settings {
  int width_px = 120;
  bool auto_size = false;

  Method method = Method::kMorph;
  double blur_deg = 2.4;
  double surround_deg = 14;
  std::string features = "intensity";

  int sectors = 3;
  double sector_deg = 90;
  double gap_deg = 10;
  double blocked_ratio = 2;

  Solver solver = Solver::kClosedForm;
  double rate = 0.5;
  int epochs = 1000;
  int vectors = 1;
  double ridge = 0;
  int eigenvectors = 12;

  Grouping grouping = Grouping::kOverlap;
  int situation_size = 40;
  Recognition recognition = Recognition::kResidual;
  double softness = 0.1;

  int candidates = 12;
  double tolerance = 1;

  static const Schema<Settings>& schema();
  static Settings paper();
  bool operator==(const Settings&) const = default;
};

const Tuning& tuning();

}  // namespace cairn::omni
