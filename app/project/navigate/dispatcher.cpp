#include "app/project/navigate/dispatcher.h"

#include "app/project/plan/placing.h"
#include "app/project/route/route_placing.h"
#include "core/formats/text/qt_text.h"
#include "core/route/route_file.h"

namespace cairn::navigate {
namespace {

// A proposal is for the place where the robot stood.
constexpr double kProposalHoldsM = 1;

const plan::Mark* markWithId(const PlanWork& work, int id) {
  const auto found = std::ranges::find(work.marks, id, &plan::Mark::id);
  return found == work.marks.end() ? nullptr : &*found;
}

}  // namespace

std::string goalNameOf(const plan::Mark& mark) {
  return mark.name.empty() ? fmt::format("mark {}", mark.id) : mark.name;
}

Dispatcher::Dispatcher(Workspace& workspace, Monitor& monitor)
    : workspace_(workspace), monitor_(monitor), lane_(workspace.jobs(), "Planning a path") {
  connect(&monitor, &Monitor::changed, this, &Dispatcher::update);
}

std::string Dispatcher::nameOf(const RoundStop& stop) const {
  if (const Item* route = workspace_.project().find(stop.route)) return route->name;
  const plan::Mark* mark = markWithId(workspace_.plans().work(), stop.mark);
  return mark != nullptr ? goalNameOf(*mark) : "";
}

bool Dispatcher::isOnPlan(const Item& route) const {
  const RunEntry* run = workspace_.runs().find(route.made_from);
  return run != nullptr && !run->log.empty() &&
         !(workspace_.plans().work().anchorsOf(run->id).empty() && run->map_poses.empty());
}

Dispatcher::StopMaker Dispatcher::makerOf(const RoundStop& stop) const {
  const PlanStore& store = workspace_.plans();
  const plan::Frame frame = store.frame().value();
  if (const plan::Mark* mark = markWithId(store.work(), stop.mark)) {
    return [made = Stop{Goal::ofMark(goalNameOf(*mark), frame.toWorld(mark->at)), stop.wait_s}] { return made; };
  }
  const Item* item = workspace_.project().find(stop.route);
  if (item == nullptr) throw Error("a stop of the round has been deleted; remove it from the list");
  if (!isOnPlan(*item)) throw Error("{} does not lie on this plan; fit the run that it was taught from", item->name);
  return [item = *item, run = *workspace_.runs().find(item->made_from),
          anchors = store.work().anchorsOf(item->made_from), frame, stop] {
    const route::Route route = orThrow(route::loadRoute(item.file()));
    Polyline way;
    for (const Pose& pose : route::posesOn(plan::placeRun(run.log, run.map_poses, anchors, frame), route,
                                           item.options.contains("run-of-nodes"))) {
      way.push_back(pose.position);
    }
    return Stop{Goal::ofMark("the end of " + item.name, way.back()), stop.wait_s, way};
  };
}

void Dispatcher::proposeGoal(const Goal& goal) {
  propose("to " + goal.name, {[goal] { return Stop{goal}; }}, 1);
}

void Dispatcher::proposeRound(bool patrols) {
  const auto proposed = guarded([&] {
    const std::vector<RoundStop>& round = workspace_.plans().work().round;
    if (round.empty()) throw Error("the round has no stops yet; right-click the plan to add some");
    if (patrols && round.size() == 1 && round.front().mark != 0) throw Error("a patrol needs a second stop");
    std::vector<StopMaker> stops;
    for (const RoundStop& stop : round) stops.push_back(makerOf(stop));
    propose(patrols ? "on patrol" : "on the round", std::move(stops), patrols ? 0 : 1);
  });
  if (!proposed) refuse(proposed.error().what());
}

void Dispatcher::propose(std::string title, std::vector<StopMaker> stops, int laps) {
  dismiss();
  const Monitor::Watched* watched = monitor_.inControl();
  if (watched == nullptr) return refuse("connect or simulate a robot first");
  const FloorPointer floor = monitor_.floorFor(*watched);
  if (!floor) return refuse(monitor_.failure().empty() ? "the plan is not ready for this robot" : monitor_.failure());
  if (!watched->where.estimate.isLocated())
    return refuse(watched->name + " does not know where it is; say where, or drive it until it knows");
  lane_.run(
      [stops = std::move(stops), laps, floor, from = watched->pose().position](const Progress&) {
        return guarded([&] {
          Round round{.laps = laps};
          for (const StopMaker& make : stops) round.stops.push_back(make());
          return std::pair(round, orThrow(planRound(*floor, from, round)));
        });
      },
      [this, robot = watched->robot, floor,
       title = std::move(title)](const Result<std::pair<Round, Polyline>>& planned) {
        if (!planned) return refuse(planned.error().what());
        proposal_ = {robot, floor, title, planned->first, planned->second};
        update();
      });
}

void Dispatcher::refuse(std::string cause) {
  proposal_.reset();
  refusal_ = std::move(cause);
  Q_EMIT changed();
}

void Dispatcher::dismiss() {
  lane_.cancel();
  refuse({});
}

void Dispatcher::confirm() {
  update();
  if (!proposal_) return;
  const Proposal proposal = *proposal_;
  devices::LiveRobot* robot = proposal.robot;
  auto pilot = std::make_unique<Navigator>(proposal.floor, monitor_.find(robot)->tracking, proposal.round);
  const std::shared_ptr<RoundControl> control = pilot->control();
  const auto sent = (robot->state().armed ? Result<void>() : robot->arm()).and_then([&] {
    return workspace_.robots().start(*robot, {proposal.round.stops.size() == 1 ? "Trip" : "Round", std::move(pilot)});
  });
  if (!sent) return refuse(sent.error().what());
  std::erase_if(missions_, [&](const Mission& mission) { return mission.robot == robot; });
  missions_.push_back({robot, control, proposal.floor, monitor_.find(robot)->map});
  connect(
      robot, &devices::LiveRobot::procedureEnded, this,
      [this, control](const devices::Ending& ending) {
        for (Mission& mission : missions_) mission.ending = mission.control == control ? ending.text : mission.ending;
        update();
      },
      Qt::SingleShotConnection);
  dismiss();
}

const Dispatcher::Mission* Dispatcher::missionOf(const devices::LiveRobot* robot) const {
  const auto found = std::ranges::find_if(missions_, [&](const Mission& mission) { return mission.robot == robot; });
  return found == missions_.end() ? nullptr : &*found;
}

void Dispatcher::update() {
  const Monitor::Watched* driven = monitor_.inControl();
  if (proposal_ &&
      (driven == nullptr || driven->robot != proposal_->robot || monitor_.floorFor(*driven) != proposal_->floor ||
       (driven->robot->procedureName().empty() &&
        length(driven->pose().position - proposal_->path.front()) > kProposalHoldsM))) {
    proposal_.reset();
  }
  const auto is_void = [this](const Mission& mission) {
    const Monitor::Watched* watched = monitor_.find(mission.robot);
    return watched == nullptr || watched->map != mission.map || !monitor_.isOnPlan(*watched);
  };
  std::vector<Mission> voided;
  std::ranges::copy_if(missions_, std::back_inserter(voided), is_void);
  std::erase_if(missions_, is_void);
  for (const Mission& mission : voided) {
    if (mission.robot != nullptr && mission.ending.empty()) mission.robot->endProcedure("the plan has changed");
  }
  for (Mission& mission : missions_) {
    const Monitor::Watched& watched = *monitor_.find(mission.robot);
    // A zone holds from the moment that it is drawn.
    if (const FloorPointer floor = monitor_.floorFor(watched); floor && floor != mission.floor)
      mission.control->setFloor(mission.floor = floor);
    mission.report = mission.control->report();
    for (const auto& news = *mission.report.news; mission.news_told < news.size(); ++mission.news_told) {
      Q_EMIT workspace_.announced(toQt(watched.name + ": " + news[mission.news_told]));
    }
  }
  Q_EMIT changed();
}

}  // namespace cairn::navigate
