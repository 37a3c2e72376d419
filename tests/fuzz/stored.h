#pragma once

#include <fstream>

#include "core/common/files.h"

namespace cairn::fuzz {

inline Path stored(std::string_view bytes, const Path& path) {
  std::ofstream(path, std::ios::binary).write(bytes.data(), std::ssize(bytes));
  return path;
}

}  // namespace cairn::fuzz
