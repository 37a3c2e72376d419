#include "core/formats/video/capture.h"

#include <dlfcn.h>

#include <filesystem>

namespace cairn {

Result<const VideoBackend*> videoBackend() {
  static const auto kBackend = guarded([] {
    // Installed and built trees have the same shape.
    const auto root = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
    void* plugin = dlopen((root / "lib/cairn/libcairn_video.so").c_str(), RTLD_NOW | RTLD_NODELETE);
    void* entry = plugin != nullptr ? dlsym(plugin, "cairnVideoBackend") : nullptr;
    if (entry == nullptr) throw Error("the video plugin cannot be loaded: {}", dlerror());
    return reinterpret_cast<const VideoBackend* (*)()>(entry)();
  });
  return kBackend;
}

}  // namespace cairn
