#include "core/common/resources.h"

namespace cairn {
namespace {

struct Resource {
  std::string_view folder;
  std::string_view name;
  std::string_view text;
};

const std::initializer_list<Resource> kResources = {
#include "embedded_resources.inc"
};

}  // namespace

std::vector<std::string> resourceNames(std::string_view folder) {
  std::vector<std::string> names;
  for (const Resource& resource : kResources) {
    if (resource.folder == folder) names.emplace_back(resource.name);
  }
  return names;
}

std::string_view resourceText(std::string_view folder, std::string_view name) {
  for (const Resource& resource : kResources) {
    if (resource.folder == folder && resource.name == name) return resource.text;
  }
  return {};
}

}  // namespace cairn
