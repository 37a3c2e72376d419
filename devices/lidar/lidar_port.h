#pragma once

#include "devices/lidar/lidar.h"

namespace cairn::devices::lidar {

/// A lidar at a port of its own, which is opened again whenever it is lost. It belongs to one thread.
class LidarPort final : private Link::Listener {
 public:
  LidarPort(const Model& model, std::unique_ptr<Link> link) : model_(model), link_(std::move(link)) {}
  ~LidarPort() override { close(); }

  /// Called about 100 times a second. Gives the turns since the last call.
  std::vector<Sweep> tick(double now_s);
  /// Stops the lidar.
  void close();

  /// Why it gives no sweeps; empty while it does, or has only just been opened.
  [[nodiscard]] const std::string& failure() const { return failure_; }
  int takeFaults() { return protocol_ ? protocol_->takeFaults() : 0; }

 private:
  void onOpened() override { protocol_ = model_.make_protocol(); }
  void onReceived(std::string_view bytes) override;
  void onFailed(const std::string& cause) override { link_failure_ = cause; }

  void lose(const std::string& cause, double now_s);

  const Model& model_;
  std::unique_ptr<Link> link_;
  /// Null while the port is closed.
  std::unique_ptr<Protocol> protocol_;
  SweepCutter cutter_;
  std::vector<Sample> samples_;
  std::string failure_;
  std::string link_failure_;
  bool is_open_ = false;
  /// When to open the port, or to give up on it if it is open.
  double due_s_ = kNever;
};

}  // namespace cairn::devices::lidar
