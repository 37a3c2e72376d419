#pragma once

#include "core/range/paper/perceptron.h"

namespace cairn::range {

/// The paper's predictor, with its error as in eq. 4.
Predictor perceptronPredictor(const Settings& settings, Perceptron perceptron);

/// The paper's baseline: the next sample equals the current one.
Predictor currentPredictor(const Settings& settings);

/// The robust preset's predictor: each range keeps its recent level.
Predictor levelPredictor(const Settings& settings, const Samples& samples);

/// Whether the step to this sample, and those that the median filter still remembers, were driven forward.
bool isPredictable(const Samples& samples, size_t sample, size_t median);

}  // namespace cairn::range
