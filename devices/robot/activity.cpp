#include "devices/robot/activity.h"

#include "core/common/text.h"

namespace cairn::devices {
namespace {

std::string because(const std::string& cause) { return cause.empty() ? "" : ", as " + cause; }

std::string describeUnconfirmed(const RobotState& state) {
  return state.identity.has_watchdog
             ? fmt::format("it has not confirmed the stop, and may roll on for {} s", state.identity.roll_s)
             : "it has not confirmed the stop, and MAY STILL BE MOVING";
}

std::string describeMotion(const RobotState& state, const Errand& errand) {
  std::string text = errand.procedure.empty() ? "steered by hand" : errand.procedure;
  const bool says_more = !errand.status.empty() && lowered(errand.status) != lowered(errand.procedure);
  if (!errand.procedure.empty() && says_more) text += ": " + errand.status;
  const Decision& verdict = state.verdict;
  if (verdict.hold != Hold::kNone) return fmt::format("{}; held, as {}", text, describe(verdict.hold));
  if (verdict.slowing == Slowing::kObstacle) return text + "; slowed by something ahead";
  return verdict.slowing == Slowing::kSlowLink ? text + "; slowed by a lagging link" : text;
}

}  // namespace

std::string describeActivity(const RobotState& state, const Errand& errand) {
  if (state.phase == Phase::kConnecting) return "connecting";
  if (state.phase != Phase::kConnected) {
    const std::string link = state.phase == Phase::kClosed ? "not connected" : "link lost, trying again";
    return state.may_be_moving ? link + "; " + describeUnconfirmed(state) : link;
  }
  if (state.armed && (errand.by_hand || !errand.procedure.empty())) return describeMotion(state, errand);
  const std::string arming = state.armed ? "armed" : "disarmed" + because(state.disarmed_because);
  const bool answers = state.health.lag_s < Guard::kSilenceS;
  if (state.may_be_moving) return answers ? "stopping; " + arming : describeUnconfirmed(state) + "; " + arming;
  if (!state.identity.watch_only_because.empty()) return "cannot be armed" + because(state.identity.watch_only_because);
  if (state.health.lag_s > Guard::kLongestLagS) return "not answering in time; " + arming;
  const std::string motion = !state.telemetry ? "" : state.stands ? "standing; " : "moving, but not by Cairn; ";
  return motion + arming + (state.armed && !errand.status.empty() ? "; " + errand.status : "");
}

}  // namespace cairn::devices
