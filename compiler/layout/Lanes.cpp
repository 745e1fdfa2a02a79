// Conversions between strides, the indices in each vector, and orders.

#include "layout/Lanes.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

bool isBase(const Lanes &lanes, unsigned index) {
  return llvm::all_of(lanes, [&](unsigned stride) { return index / stride % 2 == 0; });
}

} // namespace

Lanes standardLanes(unsigned laneBits) {
  Lanes lanes;
  for (unsigned bit = 0; bit < laneBits; ++bit)
    lanes.push_back(1U << bit);
  return lanes;
}

std::vector<unsigned> indicesOf(const Lanes &lanes, unsigned base) {
  std::vector<unsigned> indices(size_t{1} << lanes.size(), base);
  for (auto [bit, stride] : llvm::enumerate(lanes))
    for (size_t low = 0, half = size_t{1} << bit; low < half; ++low)
      indices[half + low] = indices[low] + stride;
  return indices;
}

std::vector<unsigned> basesOf(const Lanes &lanes, unsigned length) {
  std::vector<unsigned> bases;
  for (unsigned index = 0; index < length; ++index)
    if (isBase(lanes, index))
      bases.push_back(index);
  if (const unsigned count = 1U << lanes.size(); length % count != 0)
    bases.back() = length - count;
  return bases;
}

Order orderOf(const Lanes &lanes, unsigned length) {
  Order order;
  for (unsigned base : basesOf(lanes, length))
    llvm::append_range(order, indicesOf(lanes, base));
  return order;
}

std::optional<Lanes> lanesOf(const Order &words, unsigned laneBits, unsigned length) {
  const size_t count = size_t{1} << laneBits;
  if (words.size() % count != 0)
    return std::nullopt;
  Lanes lanes;
  for (unsigned bit = 0; bit < laneBits; ++bit) {
    if (words[1U << bit] < words[0])
      return std::nullopt;
    const unsigned stride = words[1U << bit] - words[0];
    if (length % (2 * stride) != 0 ||
        !llvm::all_of(lanes, [&](unsigned other) { return isApart(stride, other, 2); }))
      return std::nullopt;
    lanes.push_back(stride);
  }
  for (size_t first = 0; first < words.size(); first += count)
    if (!isBase(lanes, words[first]) ||
        !llvm::ArrayRef(words).slice(first, count).equals(indicesOf(lanes, words[first])))
      return std::nullopt;
  return lanes;
}

} // namespace bfly
