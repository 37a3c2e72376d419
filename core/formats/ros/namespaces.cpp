#include "core/formats/ros/namespaces.h"

#include <algorithm>
#include <map>

#include "core/common/text.h"

namespace cairn::ros {
namespace {

using Folders = std::vector<std::string>;

Folders foldersOf(std::string_view topic) {
  Folders folders = splitAt(topic, "/");
  if (!folders.empty()) folders.pop_back();
  return folders;
}

size_t sharedDepth(const Folders& a, const Folders& b) {
  return static_cast<size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::string withoutDigits(std::string name) {
  std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
  return name;
}

// It lies in a side branch that is named like the anchor's, as r2 is like r1, or that is equipped like it.
bool isOfAnotherRobot(const Topic& candidate, std::string_view anchor, const std::vector<Topic>& offered) {
  const Folders own = foldersOf(anchor);
  const Folders other = foldersOf(candidate.name);
  const size_t shared = sharedDepth(own, other);
  if (shared == other.size()) return false;
  if (shared < own.size() && withoutDigits(own[shared]) == withoutDigits(other[shared])) return true;
  const auto known = std::ranges::find_if(offered, [&](const Topic& topic) { return isSameTopic(topic.name, anchor); });
  return known != offered.end() && std::ranges::any_of(offered, [&](const Topic& topic) {
           return topic.type == known->type && sharedDepth(foldersOf(topic.name), other) > shared;
         });
}

}  // namespace

std::vector<Topic> nearestTo(std::vector<Topic> candidates, std::string_view anchor,
                             const std::vector<Topic>& offered) {
  if (anchor.empty()) return candidates;
  std::erase_if(candidates, [&](const Topic& topic) { return isOfAnotherRobot(topic, anchor, offered); });
  const auto depth = [own = foldersOf(anchor)](const Topic& topic) { return sharedDepth(own, foldersOf(topic.name)); };
  size_t deepest = 0;
  for (const Topic& topic : candidates) deepest = std::max(deepest, depth(topic));
  std::erase_if(candidates, [&](const Topic& topic) { return depth(topic) < deepest; });
  return candidates;
}

std::string spaceOf(std::string_view topic, const std::vector<Topic>& offered) {
  Folders own = foldersOf(topic);
  size_t deepest = 0;
  for (const Topic& other : offered) {
    if (other.kind() != Kind::kOdometry && other.kind() != Kind::kTransforms) continue;
    deepest = std::max(deepest, sharedDepth(own, foldersOf(other.name)));
  }
  own.resize(deepest);
  return own.empty() ? "" : "/" + joined(own, "/");
}

std::vector<Topic> transformsFor(std::string_view anchor, const std::vector<Topic>& offered) {
  std::map<Folders, std::vector<Topic>> by_space;
  for (const Topic& topic : offered) {
    if (topic.kind() == Kind::kTransforms) by_space[foldersOf(topic.name)].push_back(topic);
  }
  std::vector<Topic> chosen;
  for (Folders space = foldersOf(anchor);; space.pop_back()) {
    // An outer namespace may add the static transforms, unless it has a robot of its own with the same frames.
    const bool is_taken = !chosen.empty() && std::ranges::any_of(offered, [&](const Topic& topic) {
      return (topic.holdsRanges() || topic.kind() == Kind::kOdometry) && foldersOf(topic.name) == space;
    });
    const auto found = by_space.find(space);
    for (const Topic& topic : found == by_space.end() || is_taken ? std::vector<Topic>() : found->second) {
      const std::string leaf = topic.name.substr(topic.name.rfind('/') + 1);
      const auto has_leaf = [&](const Topic& inner) { return inner.name.ends_with("/" + leaf); };
      if (std::ranges::none_of(chosen, has_leaf)) chosen.push_back(topic);
    }
    if (space.empty()) break;
  }
  // A laser's driver is often started outside the namespace of the only robot.
  if (chosen.empty() && by_space.size() == 1) return nearestTo(by_space.begin()->second, anchor, offered);
  return chosen;
}

}  // namespace cairn::ros
