#include "app/cli/command.h"
#include "devices/robot/ports.h"

namespace cairn::devices {
namespace {

void printPorts(const cli::Call& call) {
  std::vector<Table::Row> rows;
  for (const Port& port : listPorts()) {
    const std::string usb_id =
        port.usb_vendor != 0 ? fmt::format("{:04x}:{:04x}", port.usb_vendor, port.usb_product) : "";
    rows.push_back({port.path, port.name, usb_id, port.guess()});
  }
  call.deliver(Table::of({"port", "name", "usb_id", "likely"}, rows));
}

std::vector<cli::Command> portsCommands() {
  return {
      {.name = "ports",
       .summary = "List the serial ports and cameras, with their USB names and what is likely there. None is opened.",
       .run = printPorts}};
}

const cli::Registration kPortsCommands(portsCommands);

}  // namespace
}  // namespace cairn::devices
