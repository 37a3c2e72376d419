#include "app/project/plan/plan_edits.h"

#include <QTransform>

#include "app/project/carry_over.h"
#include "core/common/text.h"
#include "core/common/write_guard.h"
#include "core/formats/picture.h"
#include "core/formats/plan/nav2_export.h"
#include "core/formats/text/qt_text.h"

namespace cairn::plan {
namespace {

/// `move` takes the old pixels to the new ones, and turns them by `turn_rad`.
void replacePicture(Workspace& workspace, const QString& what, const QTransform& move, double turn_rad, QSize size,
                    std::function<void(cv::Mat&)> paint = {}) {
  PlanStore& store = workspace.plans();
  if (!store.frame() || size.isEmpty()) return;
  const auto mapped = [](const QTransform& transform) {
    return [transform](Pixel at) {
      const QPointF place = transform.map(QPointF(at.x, at.y));
      return Pixel{place.x(), place.y()};
    };
  };
  const Pixel origin = mapped(move)(store.frame()->toPixel({}));
  workspace.perform(
      "Editing the plan",
      [picture = store.loaded()->picture, from = mapped(move.inverted()), size, origin, paint = std::move(paint),
       folder = workspace.storage().newDataFolder("plan")](const Progress&) {
        if (int64_t{size.width()} * size.height() > kMostPixels) throw Error("the plan would be too large");
        const cv::Mat old = picture.has_scale ? gridOf(picture.image, picture.frame).cells : toMat(picture.image);
        Grid grid{resampled(old, {size.width(), size.height()}, from, picture.has_scale), picture.frame};
        if (paint) paint(grid.cells);
        grid.frame.width_px = size.width();
        grid.frame.height_px = size.height();
        grid.frame = grid.frame.withOriginAt(origin);
        const Path file = orThrow(folder) / (picture.has_scale ? "map.yaml" : "plan.png");
        orThrow(picture.has_scale ? saveRosMap(grid, file) : savePicture(grid.cells, file));
        return file;
      },
      [&workspace, id = store.id(), what, moved = mapped(move), turn_rad, origin](const Path& file) {
        workspace.document().edit(what, [&](Project& project) {
          project.find(id)->files = {{"file", file}};
          project.find(id)->options.erase("page");
          moveWork(project.plans[id], moved, turn_rad, 1);
          project.plans[id].origin = origin;
        });
      },
      whileUnchanged(
          [&store] { return std::pair(store.id().number(), store.item() ? store.item()->file() : Path()); }));
}

QRect wholePlan(Workspace& workspace) {
  const Frame frame = workspace.plans().frame().value_or(Frame());
  return {0, 0, frame.width_px, frame.height_px};
}

}  // namespace

void rotatePlan(Workspace& workspace, double angle_rad) {
  const QTransform turn = QTransform().rotate(-degrees(angle_rad));
  const QRectF turned = turn.mapRect(QRectF(wholePlan(workspace)));
  replacePicture(workspace, "Rotate the plan", turn * QTransform::fromTranslate(-turned.left(), -turned.top()),
                 angle_rad, turned.size().toSize());
}

void cropPlan(Workspace& workspace, const QRect& kept) {
  const QRect part = kept & wholePlan(workspace);
  replacePicture(workspace, "Crop the plan", QTransform::fromTranslate(-part.left(), -part.top()), 0, part.size());
}

void erasePlan(Workspace& workspace, const QRect& erased, bool to_unknown) {
  const QRect part = erased & wholePlan(workspace);
  if (part.isEmpty()) return;
  replacePicture(workspace, "Erase from the plan", {}, 0, wholePlan(workspace).size(), [=](cv::Mat& cells) {
    cv::Mat area = cells({part.x(), part.y(), part.width(), part.height()});
    const bool is_map = cells.channels() == 1;
    if (is_map && !to_unknown) {
      area.setTo(+kFree, area == +kOccupied);
    } else {
      area.setTo(cv::Scalar::all(is_map ? +kUnknown : 255));
    }
  });
}

size_t mergeLandmarks(Workspace& workspace, const PlanSession& session) {
  PlanStore& store = workspace.plans();
  if (!store.frame()) return 0;
  const Frame frame = *store.frame();
  const double within_px = workspace.project().settingsOf<Settings>(tuning()).along_m / frame.m_per_px;
  const size_t before = store.work().marks.size();
  store.edit("Merge the landmarks", [&](PlanWork& work) {
    for (const Cluster& cluster : session.clusters()) {
      const Pixel at = frame.toPixel(cluster.centre.position);
      if (std::ranges::any_of(work.marks, [&](const Mark& mark) { return pixelsBetween(mark.at, at) <= within_px; }))
        continue;
      addMark(work.marks, {.at = at, .kind = Mark::Kind::kAccepted, .note = cluster.caption()});
    }
  });
  return store.work().marks.size() - before;
}

void exportPlanForNav2(Workspace& workspace, const PlanSession& session, const Path& map_file) {
  const PlanStore& store = workspace.plans();
  if (!store.hasScale()) return;
  std::vector<PlacedPath> paths;
  for (const PlacedRun& run : session.runs()) {
    if (run.ticked && run.outing.path.isPlaced()) paths.push_back(run.outing.path);
  }
  workspace.perform(
      "Exporting for Nav2",
      [image = store.loaded()->picture.image, frame = *store.frame(), marks = store.work().marks, paths, map_file,
       source = store.item()->file()](const Progress&) {
        const WriteGuard guard({map_file}, WriteGuard::Scope::kThread);
        WriteGuard::noteInput(source);
        return orThrow(exportForNav2(gridOf(image, frame), marks, paths, map_file));
      },
      [&workspace](const std::vector<Path>& files) {
        std::vector<std::string> names;
        for (const Path& file : files) names.push_back(file.filename().string());
        Q_EMIT workspace.announced(toQt("Wrote " + joined(names) + "."));
      });
}

}  // namespace cairn::plan
