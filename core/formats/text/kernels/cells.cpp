#include "core/formats/text/kernels/cells.h"

#include <limits>

#define HWY_TARGET_INCLUDE "core/formats/text/kernels/cells.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cairn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void findSeparatorBits(const char* text, size_t blocks, char separator, uint64_t* bits) {
  const hn::CappedTag<uint8_t, kBytesAtOnce> tag;
  const auto wanted = hn::Set(tag, static_cast<uint8_t>(separator));
  const auto* bytes = reinterpret_cast<const uint8_t*>(text);
  for (size_t block = 0; block < blocks; ++block, bytes += kBytesAtOnce) {
    uint64_t found = 0;
    for (size_t at = 0; at < kBytesAtOnce; at += hn::Lanes(tag)) {
      uint64_t part = 0;
      hn::StoreMaskBits(tag, hn::LoadU(tag, bytes + at) == wanted, reinterpret_cast<uint8_t*>(&part));
      found |= part << at;
    }
    bits[block] = found;
  }
}

void readDecimalGroups(const uint64_t* words, const uint64_t* signs, size_t count, int decimal_mark, double* numbers) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  const hn::CappedTag<uint64_t, kDecimalsAtOnce> whole;
  const hn::CappedTag<double, kDecimalsAtOnce> real;
  const auto zero = hn::Zero(whole);
  const auto one = hn::Set(whole, 1);
  // Without a mark, a zero byte stands in for it. No byte above nine equals that.
  const uint64_t mark_byte = decimal_mark < 128 ? static_cast<uint64_t>(decimal_mark ^ '0') : 0;
  // A whole number below 2^52 is the last bits of that power of two plus itself.
  const auto power_52 = hn::Set(real, 0x1p52);
  for (size_t i = 0; i < count; i += hn::Lanes(whole)) {
    const auto word = hn::LoadU(whole, words + i);
    const auto above_nine =
        ((word + hn::Set(whole, (0x80 - 10) * kEachByte)) | word) & hn::Set(whole, 0x80 * kEachByte);
    const auto mark_unit = hn::ShiftRight<7>(above_nine);
    const auto mark_bits = hn::ShiftLeft<8>(mark_unit) - mark_unit;
    const auto faults =
        (above_nine & (above_nine - one)) | ((word ^ hn::Set(whole, mark_byte * kEachByte)) & mark_bits);
    const auto is_lone_mark = hn::And(word == hn::Set(whole, mark_byte << 56), above_nine != zero);

    const auto before_mark = hn::IfThenZeroElse(above_nine == zero, mark_unit - one);
    auto digits = hn::ShiftLeft<8>(word & before_mark) | hn::AndNot(before_mark | mark_bits, word);
    digits = (hn::ShiftLeft<3>(digits) + hn::ShiftLeft<1>(digits) + hn::ShiftRight<8>(digits)) &
             hn::Set(whole, 0x00FF00FF00FF00FF);
    digits =
        (hn::ShiftLeft<6>(digits) + hn::ShiftLeft<5>(digits) + hn::ShiftLeft<2>(digits) + hn::ShiftRight<16>(digits)) &
        hn::Set(whole, 0x0000FFFF0000FFFF);
    const auto first_four = (hn::BitCast(real, digits & hn::Set(whole, 0xFFFF)) | power_52) - power_52;
    const auto last_four = (hn::BitCast(real, hn::ShiftRight<32>(digits)) | power_52) - power_52;

    // The mark's place, bit by bit, gives the power of ten.
    const auto by_4 = hn::RebindMask(real, (above_nine & hn::Set(whole, 0x0000000080808080)) == zero);
    const auto by_2 = hn::RebindMask(real, (above_nine & hn::Set(whole, 0x0000808000008080)) == zero);
    const auto by_1 = hn::RebindMask(real, (above_nine & hn::Set(whole, 0x0080008000800080)) == zero);
    const auto unity = hn::Set(real, 1);
    const auto power = hn::IfThenElse(by_4, unity, hn::Set(real, 1e4)) *
                       hn::IfThenElse(by_2, unity, hn::Set(real, 1e2)) *
                       hn::IfThenElse(by_1, unity, hn::Set(real, 1e1));
    const auto number = (hn::MulAdd(first_four, hn::Set(real, 1e4), last_four) / power) |
                        hn::BitCast(real, hn::LoadU(whole, signs + i));
    const auto is_sound = hn::RebindMask(real, hn::AndNot(is_lone_mark, faults == zero));
    hn::StoreU(hn::IfThenElse(is_sound, number, hn::Set(real, std::numeric_limits<double>::quiet_NaN())), real,
               numbers + i);
  }
}

}  // namespace cairn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn {

HWY_EXPORT(findSeparatorBits);
HWY_EXPORT(readDecimalGroups);

void findSeparators(const char* text, size_t blocks, char separator, uint64_t* bits) {
  HWY_DYNAMIC_DISPATCH(findSeparatorBits)(text, blocks, separator, bits);
}

void readDecimals(const uint64_t* words, const uint64_t* signs, size_t count, int decimal_mark, double* numbers) {
  HWY_DYNAMIC_DISPATCH(readDecimalGroups)(words, signs, count, decimal_mark, numbers);
}

}  // namespace cairn
#endif
