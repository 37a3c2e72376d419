#include "core/formats/video/capture.h"

#include <dlfcn.h>

namespace cairn {

Result<const VideoBackend*> videoBackend() {
  static const auto kBackend = guarded([] {
    // The loader expands $ORIGIN to the program's folder. Installed and built trees have the same shape.
    void* plugin = dlopen("$ORIGIN/../lib/cairn/libcairn_video.so", RTLD_NOW | RTLD_NODELETE);
    void* entry = plugin != nullptr ? dlsym(plugin, "cairnVideoBackend") : nullptr;
    if (entry == nullptr) throw Error("the video plugin cannot be loaded: {}", dlerror());
    return reinterpret_cast<const VideoBackend* (*)()>(entry)();
  });
  return kBackend;
}

}  // namespace cairn
