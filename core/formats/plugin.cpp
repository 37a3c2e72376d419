#include "core/formats/plugin.h"

#include <dlfcn.h>

#include <filesystem>

#include "core/common/result.h"

namespace cairn {

void* pluginEntry(const std::string& plugin, const char* function) {
  // Installed and built trees have the same shape.
  const auto root = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  void* library = dlopen((root / ("lib/cairn/libcairn_" + plugin + ".so")).c_str(), RTLD_NOW | RTLD_NODELETE);
  void* entry = library != nullptr ? dlsym(library, function) : nullptr;
  if (entry == nullptr) throw Error("the {} plugin cannot be loaded: {}", plugin, dlerror());
  return entry;
}

}  // namespace cairn
