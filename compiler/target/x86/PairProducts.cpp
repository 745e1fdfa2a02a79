// Splits the lanes of each double word over two vectors, in whichever of two ways is cheaper.

#include "target/x86/PairProducts.h"

#include "target/Rewriter.h"
#include "target/x86/Tables.h"

#include "llvm/ADT/Sequence.h"
#include <map>

namespace bfly::x86 {
namespace {

enum class Split {
  /// The even lanes and the odd ones.
  Alternating,
  /// The first half of each segment and the second, as the unpacks take them.
  Unpacked,
};

class Pairer : Rewriter {
public:
  Pairer(llvm::ArrayRef<Instruction> old, const Target &target, Split split)
      : Rewriter(old, target), split(split), lanes(old[0].type.lanes),
        segment(std::min(lanes, segmentBits / old[0].type.word.bits)),
        rows(doubleRows(old[0].type.word)), words(old.size()), doubles(old.size()) {}

  std::vector<Instruction> run() {
    for (auto [position, instruction] : llvm::enumerate(old)) {
      source = &instruction;
      if (instruction.kind != Instruction::Double)
        words[position] = copy(instruction, words);
      else if (instruction.is(Instruction::Low) || instruction.is(Instruction::High))
        words[position] =
            wordOf(halvesOf(instruction.operands[0]), instruction.is(Instruction::High));
      else if (!instruction.is(Instruction::Multiply))
        doubles[position] = onDoubles();
    }
    for (auto [position, instruction] : llvm::enumerate(old))
      if (instruction.kind == Instruction::Carry)
        body[words[position]].carried = words[instruction.carried];
      else if (instruction.is(Instruction::Carried))
        endCarry(*doubles[position], *doubles[instruction.carried]);
    return std::move(body);
  }

private:
  /// A shuffle that is not made yet.
  struct Gather {
    llvm::SmallVector<unsigned, 4> operands;
    std::vector<int> mask;

    bool isWhole() const { return llvm::equal(mask, llvm::seq(static_cast<int>(mask.size()))); }
  };

  Halves onDoubles() {
    if (source->is(Instruction::Carried))
      return startCarry();
    const unsigned x = source->operands[0], y = source->operands[1];
    if (source->is(Instruction::SetHigh))
      return withHigh(halvesOf(x), words[y]);
    if (source->is(Instruction::Add) && old[x].is(Instruction::Multiply) &&
        old[y].is(Instruction::Multiply))
      return multiply(factorsOf(x), factorsOf(y));
    const Halves a = halvesOf(x), b = halvesOf(y);
    return combine(source->is(Instruction::Add) ? rows.add : rows.subtract, a, b);
  }

  using Factors = std::array<unsigned, 2>;
  Factors factorsOf(unsigned product) const {
    return {words[old[product].operands[0]], words[old[product].operands[1]]};
  }

  /// A product is made only when it is used, since it is best made together with another.
  Halves halvesOf(unsigned position) {
    if (!doubles[position])
      doubles[position] = multiply(factorsOf(position), {zeros(), zeros()});
    return *doubles[position];
  }

  unsigned zeros() {
    if (!zero) {
      zero = add(Instruction::Constant, {}, ".zero");
      body[*zero].words.resize(lanes);
    }
    return *zero;
  }

  Halves multiply(Factors first, Factors second) {
    const Halves a = pairs(first[0], second[0]), b = pairs(first[1], second[1]);
    return combine(pairProducts(), a, b);
  }

  /// The lane that a double word of one half stands for.
  unsigned laneOf(unsigned half, unsigned place) const {
    const unsigned run = split == Split::Alternating ? 1 : segment / 2;
    return (2 * (place / run) + half) * run + place % run;
  }

  /// With `looksThrough`, it takes each word of a shuffle from where that shuffle does.
  Gather gatherPairs(Factors vectors, unsigned half, bool looksThrough) const {
    Gather gather;
    for (unsigned word = 0; word < lanes; ++word) {
      unsigned from = vectors[word % 2], lane = laneOf(half, word / 2);
      if (const Instruction &maker = body[from];
          looksThrough && maker.kind == Instruction::Shuffle) {
        from = maker.operands[maker.mask[lane] / lanes];
        lane = maker.mask[lane] % lanes;
      }
      if (!llvm::is_contained(gather.operands, from))
        gather.operands.push_back(from);
      const auto operand = llvm::find(gather.operands, from) - gather.operands.begin();
      gather.mask.push_back(static_cast<int>(operand * lanes + lane));
    }
    return gather;
  }

  unsigned costOf(const Gather &gather) const {
    if (gather.operands.size() > 2)
      return UINT_MAX;
    return gather.isWhole() ? 0 : target.costOf(target.rowFor(gather.mask, source->type.word).work);
  }

  /// Puts each word of x beside its word of y.
  Halves pairs(unsigned x, unsigned y) {
    Halves result;
    for (const unsigned half : {0, 1}) {
      const Gather direct = gatherPairs({x, y}, half, false),
                   through = gatherPairs({x, y}, half, true);
      result[half] = make(costOf(through) <= costOf(direct) ? through : direct, ".pairs");
    }
    return result;
  }

  unsigned make(const Gather &gather, llvm::StringRef suffix) {
    if (gather.isWhole())
      return gather.operands[0];
    auto [entry, isNew] = gathers.try_emplace({gather.operands, gather.mask});
    if (isNew)
      entry->second =
          shuffle(gather.operands, [&](unsigned lane) { return gather.mask[lane]; }, suffix);
    return entry->second;
  }

  /// The low words or the high ones, each in its own lane.
  unsigned wordOf(Halves halves, bool high) {
    if (split == Split::Alternating)
      return high ? blend(operate(rows.shiftDown, halves[0], ".down"), halves[1], "")
                  : blend(halves[0], operate(rows.shiftUp, halves[1], ".up"), "");
    // Each segment first gets its low words ahead of its high ones.
    const unsigned run = segment / 2;
    for (unsigned &half : halves) {
      Gather sorted{{half}, {}};
      for (unsigned lane = 0; lane < lanes; ++lane)
        sorted.mask.push_back(
            static_cast<int>(lane - lane % segment + 2 * (lane % run) + lane / run % 2));
      half = make(sorted, ".sorted");
    }
    return shuffle(
        halves,
        [&](unsigned lane) {
          return lane / run % 2 * lanes + (lane - lane % segment) + high * run + lane % run;
        },
        "");
  }

  Halves withHigh(Halves halves, unsigned high) {
    if (split == Split::Unpacked)
      return pairs(wordOf(halves, false), high);
    return {blend(halves[0], operate(rows.shiftUp, high, ".up"), ".even"),
            blend(halves[1], high, ".odd")};
  }

  const Split split;
  const unsigned lanes;
  /// The lanes in a segment.
  const unsigned segment;
  const DoubleRows &rows;
  /// For each old instruction, whichever it has become.
  std::vector<unsigned> words;
  std::vector<std::optional<Halves>> doubles;
  std::map<std::pair<llvm::SmallVector<unsigned, 4>, std::vector<int>>, unsigned> gathers;
  std::optional<unsigned> zero;
};

unsigned costOfShuffles(const Loop &loop, const Target &target) {
  unsigned cost = 0;
  for (const Instruction &instruction : loop.body)
    if (instruction.kind == Instruction::Shuffle)
      cost += target.costOf(target.rowFor(instruction.mask, instruction.type.word).work);
  return cost;
}

} // namespace

void usePairProducts(Loop &loop, const Target &target) {
  if (llvm::none_of(loop.body, [](const Instruction &instruction) {
        return instruction.kind == Instruction::Double && instruction.type.word.bits == 16;
      }))
    return;
  auto rewritten = [&](Split split) {
    Loop result{loop.pass, Pairer(loop.body, target, split).run()};
    result.prune();
    return result;
  };
  Loop alternating = rewritten(Split::Alternating), unpacked = rewritten(Split::Unpacked);
  loop = std::move(costOfShuffles(unpacked, target) < costOfShuffles(alternating, target)
                       ? unpacked
                       : alternating);
}

} // namespace bfly::x86
