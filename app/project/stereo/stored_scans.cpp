#include "app/project/stereo/stored_scans.h"

#include "app/project/stereo/plan_link.h"
#include "core/formats/text/table_reader.h"

namespace cairn::stereo {
namespace {

constexpr size_t kMostScanLandmarks = 10'000;
constexpr double kFarthestLandmarkM = 1e6;

Snapshot readScan(const Path& path) {
  LineReader lines(path);
  TableReader table(lines, [](const Heading& heading) { return heading.stem == "azimuth"; });
  const auto column = [&](std::string_view stem, Quantity quantity) {
    const auto found = table.find({stem}, quantity);
    if (!found) table.failInHeader(fmt::format("a scan needs a column for the {}", stem));
    return *found;
  };
  const std::array columns{column("azimuth", Quantity::kAngle), column("elevation", Quantity::kAngle),
                           column("distance", Quantity::kLength), column("sigma", Quantity::kLength)};
  Snapshot snapshot{.is_stored_scan = true};
  std::vector<Table::Row> rows;
  while (table.next()) {
    if (rows.size() == kMostScanLandmarks) lines.fail("these are too many landmarks for a scan");
    std::array<double, 4> values{};
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = table.required(columns[i]);
      if (!(std::abs(values[i]) < kFarthestLandmarkM)) table.fail(columns[i].index, "the value is out of range");
    }
    Table::Row& row = rows.emplace_back();
    for (size_t i = 0; i < table.headings().size(); ++i) row.emplace_back(table.number({i}));
    snapshot.landmarks.push_back({.number = static_cast<int>(rows.size()),
                                  .position = positionOf({values[0], values[1], values[2], values[3]})});
  }
  std::vector<std::string> names;
  for (const Heading& heading : table.headings()) names.push_back(heading.text);
  snapshot.table = Table::of(std::move(names), std::move(rows));
  snapshot.rig_text = fmt::format("{} landmarks, from midway between the cameras.", snapshot.landmarks.size());
  return snapshot;
}

Result<SnapshotPointer> loadScan(const Item& item, const Progress& /*progress*/) {
  return guarded([&]() -> SnapshotPointer {
    Snapshot snapshot = readScan(item.file());
    snapshot.simulated = item.options.contains("simulated");
    return std::make_shared<const Snapshot>(std::move(snapshot));
  });
}

}  // namespace

StoredScans::StoredScans(Workspace& workspace, const plan::PlanSession& placed)
    : workspace_(workspace),
      placed_(placed),
      loader_(workspace.document(), workspace.jobs(), kScanKind, "Reading a scan", loadScan, [this] { publish(); }) {
  connect(&placed, &plan::PlanSession::runsChanged, this, &StoredScans::followRuns, Qt::QueuedConnection);
}

ItemId StoredScans::add(const Scan& scan, const Stand& stand, RunId run, size_t record, bool simulated) {
  const Path file = orThrow(workspace_.storage().newDataFolder("scan")) / "scan.csv";
  orThrow(writeFile(file, toCsv(scanTable(scan))));
  Item item = Item::ofFile(kScanKind, file, Stand::schema().valuesOf(stand));
  item.name = simulated ? "Scan (simulated)" : "Scan";
  item.made_from = run;
  item.options["record"] = static_cast<int>(record);
  if (simulated) item.options["simulated"] = true;
  return workspace_.document().add(item);
}

void StoredScans::followRuns() {
  if (loader_.items().empty()) return;
  workspace_.document().amend([this](Project& project) {
    for (Item& item : project.items) {
      const plan::PlacedRun* run = item.kind == kScanKind ? placed_.find(item.made_from) : nullptr;
      const double record = run != nullptr && item.options.contains("record") ? toDouble(item.options["record"]) : -1;
      if (!(record >= 0 && record < static_cast<double>(run->outing.path.log().size()))) continue;
      Stand stand = Stand::at(run->outing.path.pose(static_cast<size_t>(record)));
      stand.placed = Stand::of(item).placed;
      item.options = overlaid(item.options, Stand::schema().valuesOf(stand));
    }
  });
}

SnapshotPointer StoredScans::snapshotOf(ItemId id) const {
  const Item* item = workspace_.project().find(id);
  if (const SnapshotPointer* loaded = loader_.find(item)) return *loaded;
  const std::string failure = loader_.failure(item);
  return failure.empty() ? nullptr
                         : std::make_shared<const Snapshot>(Snapshot{.failure = failure, .is_stored_scan = true});
}

void StoredScans::publish() {
  PlanLayer layer;
  for (const Item& item : loader_.items()) {
    const SnapshotPointer snapshot = snapshotOf(item.id);
    if (const auto pose = Stand::of(item).pose(); snapshot && pose) addToLayer(layer, *snapshot, *pose);
  }
  workspace_.layers().set("Stereo scans", std::move(layer));
  Q_EMIT changed();
}

}  // namespace cairn::stereo
