#pragma once

#include "core/omni/morph/appearance.h"
#include "core/omni/morph/cell_fit.h"

namespace cairn::omni {

/// How far beside a link `seen` was taken, roughly. A sector's parallax along the link tells its distance, and
/// with that its shift against the `expected` view tells the offset. All views are at heading zero.
double offsetAsideM(const Ring& seen, const Ring& expected, const Difference& difference, const Cell& link);

}  // namespace cairn::omni
