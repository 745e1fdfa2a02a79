// Keeps each set of ranges short, and stores it once.

#include "excess/bound/Prospects.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace bfly {
namespace {

/// A sum tries every pair of its operands' ranges.
constexpr size_t mostProspects = 8;

/// Leaves them in rising order of both ends.
void keepNarrowest(llvm::SmallVectorImpl<Interval> &ranges) {
  llvm::sort(ranges,
             [](Interval a, Interval b) { return std::tie(a.hi, b.lo) < std::tie(b.hi, a.lo); });
  size_t kept = 0;
  for (const Interval range : ranges)
    if (kept == 0 || range.lo > ranges[kept - 1].lo)
      ranges[kept++] = range;
  ranges.truncate(kept);
}

/// Replaces the two neighbours that differ least by their overlap. False if they have none.
bool mergeClosest(llvm::SmallVectorImpl<Interval> &ranges) {
  auto overlapAt = [&](size_t i) { return intersect(ranges[i], ranges[i + 1]); };
  auto lossAt = [&](size_t i) {
    return std::min(ranges[i].size(), ranges[i + 1].size()) - overlapAt(i).size();
  };
  size_t closest = 0;
  for (size_t i = 1; i + 1 < ranges.size(); ++i)
    if (lossAt(i) < lossAt(closest))
      closest = i;
  ranges[closest] = overlapAt(closest);
  ranges.erase(ranges.begin() + closest + 1);
  return !ranges[closest].empty();
}

llvm::StringRef bytesOf(llvm::ArrayRef<Interval> ranges) {
  return {reinterpret_cast<const char *>(ranges.data()), ranges.size() * sizeof(Interval)};
}

} // namespace

Prospects ProspectTable::add(llvm::SmallVectorImpl<Interval> &ranges) {
  if (ranges.empty())
    return none;
  keepNarrowest(ranges);
  while (ranges.size() > mostProspects)
    if (!mergeClosest(ranges))
      return unknown;
  if (const auto known = numbers.find(bytesOf(ranges)); known != numbers.end())
    return known->second;
  sets.push_back(llvm::ArrayRef<Interval>(ranges).copy(storage));
  return numbers[bytesOf(sets.back())] = sets.size() - 1;
}

} // namespace bfly
