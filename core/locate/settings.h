#pragma once

#include "core/common/schema.h"

namespace cairn::locate {

/// settings.cpp explains each member and gives its range.
struct Settings {
  double caution = 1;
  double slip = 1;

  static const Schema<Settings>& schema();
  bool operator==(const Settings&) const = default;
};

}  // namespace cairn::locate
