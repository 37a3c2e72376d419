#pragma once

#include "app/project/project.h"
#include "app/project/stereo/snapshot.h"
#include "core/common/frame_feed.h"
#include "core/formats/stereo/pair_source.h"

namespace cairn::stereo {

class PairWorker;

struct PairRequest {
  std::shared_ptr<PairWorker> worker;
  /// For a live camera it has no pictures, only a calibration and options.
  Item item;
  size_t frame = 0;
  std::shared_ptr<const LiveFrame> live;
  Settings settings;
  /// If given, the fields are shown after this many iterations instead of the finished result.
  std::optional<int> field_steps;

  [[nodiscard]] bool continues(const PairRequest& earlier) const { return item.id == earlier.item.id; }
  bool operator==(const PairRequest&) const = default;
};

/// Makes snapshots of fixed pairs, and keeps whatever the next request can use again. One thread at a time may use it.
class PairWorker {
 public:
  /// A failure is told in the snapshot, with the pictures if they could be read.
  Snapshot work(const PairRequest& request, const Progress& progress);

 private:
  void open(const PairRequest& request, const Progress& progress);
  void load(const PairRequest& request);
  void prepare(const PairRequest& request);
  void detect(const PairRequest& request, Snapshot& snapshot);
  void stepFields(int steps, const Progress& progress, Snapshot& snapshot);

  Item item_;
  std::optional<PairSource> source_;
  std::optional<uint64_t> frame_;
  NamedPair pair_;
  std::optional<StereoRig> rig_;
  std::optional<Pipeline> pipeline_;
  bool heads_turned_ = false;
  /// While the fields are being stepped: the snapshot at their start, and how far they have come.
  std::optional<Snapshot> begun_;
  int steps_done_ = 0;
};

}  // namespace cairn::stereo
