// While two words fit a lane, neighbours merge, which halves the vectors. Then a product by a power
// of two shifts each lane to its place within a byte.

#include "codegen/select/Pack.h"

#include "codegen/select/Scatter.h"
#include "codegen/select/Unpack.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

constexpr int64_t nowhere = -1;

/// A vector with a run of bits in each lane.
struct Runs {
  unsigned value = 0;
  /// Where each starts, in bits from the start of the group.
  std::vector<int64_t> starts;
};

class GroupPacker {
public:
  GroupPacker(Emitter &emit, const Packing &packing, const Access &access, const PackedGroup &group)
      : emit(emit), destination(inBytes(access, packing, packing.bitOf(access.offset) / 8)),
        group(group), lanes(emit.type.lanes), wordBits(emit.type.word.bits),
        ownLanes(group.block ? emit.lanesInBlock() : lanes),
        words(packing.wordsFrom(access.offset, group.vectors.size() * ownLanes)),
        width(packing.bits), rows(wordBits == 16 ? emit.target.packing : PackingRows()),
        output(llvm::divideCeil(words * width, 8)) {}

  void run() {
    if (lanes == 1)
      return byteByByte(group.vectors);
    std::vector<Runs> all;
    all.reserve(group.vectors.size());
    for (auto [index, value] : llvm::enumerate(group.vectors))
      all.push_back(firstRuns(value, index * ownLanes));
    // Each merge halves the neighbours that a block has.
    for (unsigned together = emit.lanesInBlock();
         together > 1 && 2 * width <= wordBits && (all.size() > 1 || width < 8); together /= 2) {
      for (size_t index = 0; index < all.size(); index += 2)
        all[index / 2] = merge(all[index], index + 1 < all.size() ? &all[index + 1] : nullptr);
      all.resize(llvm::divideCeil(all.size(), 2));
      width *= 2;
    }
    for (Runs &runs : all) {
      if (ownLanes > emit.lanesInBlock())
        sort(runs);
      for (const auto &[piece, address] : align(runs))
        if (piece.byte < int(ownLanes * wordBits / 8))
          output[address].push_back(piece);
    }
    const unsigned bitsInBlock = emit.lanesInBlock() * width;
    if (ownLanes > emit.lanesInBlock() && width < wordBits && bitsInBlock % 8 == 0)
      storeByBlocks(emit, destination, std::move(output), bitsInBlock / 8);
    else
      storeInRows(emit, destination, std::move(output), group.block);
  }

private:
  void byteByByte(llvm::ArrayRef<unsigned> values) {
    for (int64_t byte = 0; byte < int64_t(output.size()); ++byte) {
      llvm::SmallVector<unsigned> parts;
      for (auto [index, value] : llvm::enumerate(values))
        if (const int64_t distance = int64_t(index * width) - 8 * byte;
            distance < 8 && -distance < width)
          parts.push_back(emit.applyWith(distance < 0 ? WordOp::ShiftRight : WordOp::ShiftLeft,
                                         value, std::abs(distance)));
      storeBytes(emit, destination, emit.join(parts), {0, size_t(byte), 1});
    }
  }

  Runs firstRuns(unsigned value, unsigned first) {
    Runs runs{value, std::vector<int64_t>(lanes, nowhere)};
    std::vector<Word> kept(lanes);
    for (unsigned lane = 0; lane < lanes; ++lane)
      if (const unsigned word = first + lane % ownLanes; word < words) {
        runs.starts[lane] = int64_t{word} * width;
        kept[lane] = emit.type.word.modulus() - 1;
      }
    if (first + ownLanes > words)
      runs.value = emit.apply(WordOp::And, {value, emit.constant(std::move(kept))});
    return runs;
  }

  /// Each block gets the pairs of that block of the first vector, and then those of the second.
  Runs merge(const Runs &first, const Runs *second) {
    const unsigned perBlock = emit.lanesInBlock();
    const std::array operands{first.value, second ? second->value : first.value};
    Runs merged;
    std::vector<int> evens, odds;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      const bool isSecond = 2 * (lane % perBlock) >= perBlock;
      const unsigned from = lane - lane % perBlock + 2 * lane % perBlock;
      evens.push_back(static_cast<int>(from + (isSecond ? lanes : 0)));
      odds.push_back(evens.back() + 1);
      merged.starts.push_back(!isSecond ? first.starts[from]
                              : second  ? second->starts[from]
                                        : nowhere);
    }
    // The factor of a product of bytes is below 2^7.
    if (rows.narrow && rows.bytePairs && emit.type.bits() >= 8 * blockBytes && width != 7) {
      merged.value = emit.operate(*rows.narrow, operands);
      if (width < 8)
        merged.value =
            emit.operate(*rows.bytePairs, {merged.value, emit.constant({1 | 256U << width})});
      return merged;
    }
    const unsigned low = emit.shuffleOnce(Instruction::Shuffle, operands, evens),
                   high = emit.shuffleOnce(Instruction::Shuffle, operands, odds);
    merged.value = emit.join({low, emit.applyWith(WordOp::ShiftLeft, high, width)});
    return merged;
  }

  /// Merging leaves the runs of several blocks out of order.
  void sort(Runs &runs) {
    std::vector<int> order(lanes);
    std::iota(order.begin(), order.end(), 0);
    llvm::sort(order, [&](int x, int y) {
      return std::pair(uint64_t(runs.starts[x]), x) < std::pair(uint64_t(runs.starts[y]), y);
    });
    if (llvm::is_sorted(order))
      return;
    const std::vector<int64_t> starts = runs.starts;
    for (auto [start, lane] : llvm::zip(runs.starts, order))
      start = starts[lane];
    runs.value = emit.shuffleOnce(Instruction::Shuffle, {runs.value, runs.value}, std::move(order));
  }

  /// Each byte that holds bits of a run, with the byte of the output that it belongs in.
  using Placed = std::vector<std::pair<Piece, size_t>>;

  void place(Placed &placed, Piece piece, size_t address) const {
    if (address < output.size())
      placed.emplace_back(piece, address);
  }

  /// Two runs that fill whole bytes can be joined in a double word.
  std::optional<Placed> alignInPairs(const Runs &runs) {
    if (!rows.wordPairs || width % 8 != 4)
      return std::nullopt;
    std::vector<Word> factors;
    for (unsigned lane = 0; lane < lanes; lane += 2) {
      const int64_t start = runs.starts[lane], next = runs.starts[lane + 1];
      if (start == nowhere ? next != nowhere : start % 8 != 0 || next != start + width)
        return std::nullopt;
      factors.insert(factors.end(), {1, 1U << width});
    }
    const unsigned pairs = emit.operate(*rows.wordPairs, {runs.value, emit.constant(factors)});
    Placed placed;
    for (unsigned lane = 0; lane < lanes; lane += 2)
      for (unsigned byte = 0; runs.starts[lane] != nowhere && byte < width / 4; ++byte)
        place(placed, {pairs, int(2 * lane + byte)}, runs.starts[lane] / 8 + byte);
    return placed;
  }

  Placed align(const Runs &runs) {
    if (std::optional<Placed> placed = alignInPairs(runs))
      return std::move(*placed);
    std::vector<unsigned> distances;
    distances.reserve(lanes);
    for (const int64_t start : runs.starts)
      distances.push_back(std::max<int64_t>(start, 0) % 8);
    const unsigned wordBytes = wordBits / 8, low = emit.shiftEach(runs.value, distances);
    Placed placed;
    for (auto [lane, start, distance] : llvm::enumerate(runs.starts, distances))
      for (unsigned byte = 0; start != nowhere && 8 * byte < distance + width; ++byte)
        place(placed,
              {byte < wordBytes ? low : emit.overflowOfEach(runs.value, distances),
               int(lane * wordBytes + byte % wordBytes)},
              start / 8 + byte);
    return placed;
  }

  Emitter &emit;
  /// The group's first byte.
  const Access destination;
  const PackedGroup &group;
  const unsigned lanes;
  const unsigned wordBits;
  /// How many lanes of each vector are the group's.
  const unsigned ownLanes;
  const unsigned words;
  /// The bits in each run.
  unsigned width;
  const PackingRows rows;
  Pieces output;
};

} // namespace

void packGroup(Emitter &emit, const Packing &packing, const Access &access,
               const PackedGroup &group) {
  GroupPacker(emit, packing, access, group).run();
}

} // namespace bfly
