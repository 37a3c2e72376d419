#pragma once

#include "core/range/evaluate/comparison.h"

// The measuring and the tables of the simulated experiment.
namespace cairn::range {

struct Corridor {
  /// One capital letter.
  char name = 0;
  std::vector<Run> training;
  std::vector<Run> testing;
  /// Of the test runs.
  Passes passes;
};

/// One predictor, trained on some corridors and tested in all.
struct Trial {
  std::string predictor;
  /// The corridors' letters.
  std::string training;
  int median = 1;
  Model model;
  /// For each corridor: by the peak detector, and by the Kalman detector.
  std::vector<Comparison> peaks;
  std::vector<Comparison> kalman;
};

struct Trials {
  std::string corridors;
  std::vector<Trial> paper;
  std::vector<Comparison> robust;

  /// Throws Error.
  static Trials run(const std::vector<Corridor>& corridors, const Progress& progress);
  [[nodiscard]] const Trial& find(const std::string& predictor, const std::string& training, int median = 1) const;

  /// Tables 1 and 2: without the median filter, and with it.
  [[nodiscard]] Table errorTable(int median) const;
  /// Table 3.
  [[nodiscard]] Table consistencyTable() const;
  /// Table 4.
  [[nodiscard]] Table countTable() const;
  [[nodiscard]] Table testTable() const;
};

inline constexpr const char* kAllCorridors = "ABCDEFG";

}  // namespace cairn::range
