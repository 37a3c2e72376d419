#include "devices/head/head_codecs.h"

#include "core/common/text.h"

namespace cairn::devices {

ptu::Reply ptu::decodeReply(std::string line) {
  Reply reply;
  for (const char* sign : {"!P", "!T"}) {
    for (size_t at = line.find(sign); at != std::string::npos; at = line.find(sign)) {
      line.erase(at, 2);
      reply.hit_limit = true;
    }
  }
  const size_t mark = line.find_first_of("*!");
  if (mark == std::string::npos) return reply;
  reply.kind = line[mark] == '*' ? Reply::Kind::kDone : Reply::Kind::kRefused;
  for (const std::string& word : splitAt(line.substr(mark + 1), " ")) {
    if (!reply.number) reply.number = toNumber(word);
  }
  return reply;
}

std::string maestro::command(Op op) { return byteOf(static_cast<int>(op)); }
std::string maestro::command(Op op, int channel) { return command(op) + byteOf(channel & 0x7F); }

std::string maestro::command(Op op, int channel, int value) {
  return command(op, channel) + byteOf(value & 0x7F) + byteOf(value >> 7 & 0x7F);
}

}  // namespace cairn::devices
