#include "devices/text/board_sample.h"

#include <QEventLoop>
#include <QTimer>
#include <map>
#include <utility>

#include "core/common/text.h"
#include "core/formats/text/numbers.h"
#include "devices/link/bytes.h"
#include "devices/text/text_codec.h"

namespace cairn::devices::text {
namespace {

// A board that is reset by the opening of its port may take 3 s to start.
constexpr std::chrono::seconds kLongestListen(6);
constexpr size_t kEnoughLines = 30;

class Sampler final : public Link::Listener {
 public:
  void onOpened() override {}

  void onReceived(std::string_view bytes) override {
    lines_.add(bytes);
    while (const auto line = lines_.next()) {
      const std::vector<std::string> cells = cellsOf(*line);
      const auto is_value = [](const std::string& cell) { return cell.empty() || parseNumber<double>(cell); };
      // The first line may lack its beginning.
      if (std::exchange(is_first_, false) || !std::ranges::all_of(cells, is_value)) continue;
      by_width[cells.size()].push_back(joined(cells, ","));
      if (by_width[cells.size()].size() >= kEnoughLines) loop.quit();
    }
  }

  void onFailed(const std::string& cause) override {
    failure = cause;
    loop.quit();
  }

  QEventLoop loop;
  std::map<size_t, std::vector<std::string>> by_width;
  std::string failure;

 private:
  LineScanner lines_;
  bool is_first_ = true;
};

}  // namespace

Result<std::string> sampleLines(Link& link) {
  Sampler sampler;
  QTimer::singleShot(kLongestListen, &sampler.loop, &QEventLoop::quit);
  link.open(sampler);
  if (sampler.failure.empty()) sampler.loop.exec();
  link.close();
  if (!sampler.failure.empty()) return tl::unexpected(Error("{}", sampler.failure));
  if (sampler.by_width.empty())
    return tl::unexpected(Error("the board prints no lines of numbers; check the baud rate"));
  const auto usual =
      std::ranges::max_element(sampler.by_width, {}, [](const auto& lines) { return lines.second.size(); });
  return joined(usual->second, "\n") + '\n';
}

}  // namespace cairn::devices::text
