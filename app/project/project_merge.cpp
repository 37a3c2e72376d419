#include "app/project/project_merge.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cairn {
namespace {

/// Null stands for what is absent.
using MergedJson = nlohmann::ordered_json;

struct MergeConflict : std::exception {};

MergedJson memberOf(const MergedJson& object, const std::string& key) {
  return object.is_object() ? object.value(key, MergedJson()) : MergedJson();
}

/// What tells a list's entries apart; empty if nothing does.
std::string keyOfEntries(const MergedJson& list) {
  for (const char* key : {"id", "run", "method", "role", "record"}) {
    if (std::ranges::all_of(list, [&](const MergedJson& entry) { return entry.contains(key); })) return key;
  }
  return {};
}

MergedJson byKey(const MergedJson& list, const std::string& key) {
  MergedJson object = MergedJson::object();
  for (const MergedJson& entry : list) object[entry.at(key).dump()] = entry;
  return object;
}

/// Each window numbers its new marks from the same id on, so ours take others.
void renumberNewMarks(const MergedJson& base, MergedJson& ours, const MergedJson& theirs) {
  const MergedJson old = byKey(base, "id");
  const MergedJson other = byKey(theirs, "id");
  int last_id = 0;
  for (const MergedJson& list : {ours, theirs}) {
    for (const MergedJson& mark : list) last_id = std::max(last_id, mark.at("id").get<int>());
  }
  for (MergedJson& mark : ours) {
    const std::string id = mark.at("id").dump();
    if (!old.contains(id) && other.contains(id) && other.at(id) != mark) mark["id"] = ++last_id;
  }
}

MergedJson merged(const std::string& name, const MergedJson& base, MergedJson ours, const MergedJson& theirs) {
  if (ours == theirs || theirs == base) return ours;
  if (ours == base) return theirs;
  if (name == "last_id") return std::max(ours, theirs);
  if (ours.is_array() && theirs.is_array()) {
    MergedJson all = ours;
    all.insert(all.end(), theirs.begin(), theirs.end());
    const std::string key = keyOfEntries(all);
    if (key.empty()) throw MergeConflict();
    if (name == "marks") renumberNewMarks(base, ours, theirs);
    MergedJson list = MergedJson::array();
    for (const MergedJson& entry : merged(key, byKey(base, key), byKey(ours, key), byKey(theirs, key)))
      list.push_back(entry);
    return list;
  }
  // Two new items with one id are two things, and others may refer to either.
  if (!ours.is_object() || !theirs.is_object() || (base.is_null() && ours.contains("id"))) throw MergeConflict();
  // A round names marks by their ids, which may be about to change.
  if (memberOf(ours, "round") != memberOf(base, "round") && memberOf(ours, "marks") != memberOf(base, "marks") &&
      memberOf(theirs, "marks") != memberOf(base, "marks"))
    throw MergeConflict();
  MergedJson object = MergedJson::object();
  for (const MergedJson& side : {ours, theirs}) {
    for (const auto& entry : side.items()) {
      const std::string& key = entry.key();
      if (object.contains(key)) continue;
      const MergedJson value = merged(key, memberOf(base, key), memberOf(ours, key), memberOf(theirs, key));
      if (!value.is_null()) object[key] = value;
    }
  }
  return object;
}

}  // namespace

std::optional<std::string> mergeProjects(const std::string& base, const std::string& ours, const std::string& theirs) {
  try {
    return merged({}, MergedJson::parse(base), MergedJson::parse(ours), MergedJson::parse(theirs)).dump(2) + '\n';
  } catch (const MergeConflict&) {
    return std::nullopt;
  }
}

}  // namespace cairn
