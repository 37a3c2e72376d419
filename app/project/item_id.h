#pragma once

#include <type_traits>

namespace cairn {

/// Stays with an item through undo, saving and relinking, and is never given to another. Live runs, which are not
/// saved, have ids below zero.
enum class ItemId : int { kNone = 0 };

/// The id of an item of a known kind. It serves as an ItemId, but never as the id of another kind.
template <class Kind>
class Id {
 public:
  Id() = default;
  constexpr explicit Id(ItemId id) : id_(id) {}

  constexpr operator ItemId() const { return id_; }
  [[nodiscard]] constexpr int number() const { return static_cast<int>(id_); }

 private:
  ItemId id_ = ItemId::kNone;
};

template <class One, class Other>
  requires(!std::is_same_v<One, Other>)
bool operator==(Id<One>, Id<Other>) = delete;

using RunId = Id<struct RunIdTag>;
using PlanId = Id<struct PlanIdTag>;
using RouteId = Id<struct RouteIdTag>;
using RangeModelId = Id<struct RangeModelIdTag>;

inline constexpr const char* kRunKind = "run";
inline constexpr const char* kPlanKind = "plan";

}  // namespace cairn
