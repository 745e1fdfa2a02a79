// Looks up a target's rows, and prices them.

#include "target/Target.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

const InstructionRow *Target::rowFor(WordOp op, WordType word) const {
  for (const InstructionRow &row : instructions)
    if (row.word == word && row.pattern && row.pattern->isJust(op))
      return &row;
  return nullptr;
}

const ShuffleRow &Target::rowFor(llvm::ArrayRef<int> mask, WordType word) const {
  const Mask wanted(mask, word);
  return *llvm::find_if(llvm::ArrayRef(shuffles).drop_back(),
                        [&](const ShuffleRow &row) { return row.canDo(wanted); });
}

const DoubleWordRow *Target::doublesOf(WordType word) const {
  const auto found =
      llvm::find_if(doubleWords, [&](const DoubleWordRow &row) { return row.word == word; });
  return found == doubleWords.end() ? nullptr : &*found;
}

unsigned Target::costOf(const Work &work) const {
  unsigned cost = 0;
  for (const UnitId unit : work.units)
    cost += units[unit].cost;
  return cost;
}

std::vector<BitShuffle> Target::bitShuffles(unsigned laneBits, WordType word) const {
  std::vector<BitShuffle> priced;
  for (BitShuffle &shuffle : offerShuffles(laneBits, word)) {
    shuffle.cost = costOf(rowFor(shuffle.mask(0), word).work);
    if (llvm::none_of(priced, [&](const BitShuffle &other) { return other.from == shuffle.from; }))
      priced.push_back(std::move(shuffle));
  }
  return priced;
}

} // namespace bfly
