// While two words fit a lane, neighbours merge, which halves the vectors. Then a product by a power
// of two shifts each lane to its place within a byte, and shuffles gather the bytes. They stay in
// their blocks where they can, since a store takes a block from anywhere for nothing.

#include "codegen/select/Pack.h"

#include "codegen/select/Unpack.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <bit>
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

/// One byte of a vector.
struct Piece {
  unsigned value = 0;
  int byte = 0;
};

/// For each byte of something, the pieces whose bitwise or it is.
using Pieces = std::vector<llvm::SmallVector<Piece, 2>>;

class GroupPacker {
public:
  GroupPacker(Emitter &emit, const Packing &packing, const Access &access, const PackedGroup &group)
      : emit(emit), packing(packing), access(access), group(group), lanes(emit.type.lanes),
        wordBits(emit.type.word.bits), vectorBytes(emit.type.bits() / 8),
        block(std::min(vectorBytes, blockBytes)),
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
      storeByBlocks(bitsInBlock / 8);
    else
      storeInRows();
  }

private:
  void store(unsigned value, unsigned skipped, int64_t first, unsigned bytes) {
    const unsigned position = emit.add(Instruction::Store, value, "packed");
    Instruction &own = emit[position];
    own.access = inBytes(access, packing, packing.bitOf(access.offset) / 8 + first);
    own.bytes = bytes;
    own.skipped = skipped;
    for (const unsigned earlier : stores)
      if (emit[earlier].access.offset < own.access.offset + bytes &&
          own.access.offset < emit[earlier].access.offset + emit[earlier].bytes)
        own.after.push_back(earlier);
    stores.push_back(position);
  }

  /// Where the group is in one block, the others do the same. Another group may then share that.
  void storeInRows() {
    const unsigned size = ownLanes * wordBits / 8;
    const bool blends = size == block && output.size() > size && turnIntoPlace();
    llvm::SmallVector<unsigned> values;
    for (size_t first = 0; first < output.size(); first += size) {
      const auto row = llvm::ArrayRef(output).drop_front(first).take_front(size);
      Pieces bytes(vectorBytes - size + row.size());
      for (unsigned copy = 0; copy < vectorBytes; copy += size)
        for (auto [at, pieces] : llvm::enumerate(row))
          for (const Piece &piece : pieces)
            bytes[copy + at].push_back({piece.value, int(piece.byte + copy)});
      values.push_back(blends ? blend(bytes) : assemble(bytes));
    }
    for (size_t row = 0; row < values.size(); ++row) {
      const size_t first = row * size, left = output.size() - first;
      if (2 * size == vectorBytes && left >= vectorBytes) {
        store(sideBySide(values[row], values[row + 1]), 0, first, vectorBytes);
        ++row;
      } else {
        store(values[row], group.block.value_or(0) * size, first, std::min<size_t>(size, left));
      }
    }
  }

  /// The group's block of each of two vectors. That shuffle costs less than a second store.
  unsigned sideBySide(unsigned first, unsigned second) {
    std::vector<int> mask;
    for (const unsigned start : {0U, lanes})
      for (unsigned lane = 0; lane < ownLanes; ++lane)
        mask.push_back(static_cast<int>(start + group.block.value_or(0) * ownLanes + lane));
    return emit.shuffle({first, second}, std::move(mask));
  }

  /// Shuffles each vector once, so that every byte has the place that it will have in its row. This
  /// fails unless each word of a row then comes from one vector.
  bool turnIntoPlace() {
    std::map<unsigned, std::vector<int>> masks;
    for (auto [address, pieces] : llvm::enumerate(output)) {
      if (pieces.size() != 1 ||
          pieces[0].value != output[address - address % (wordBits / 8)][0].value)
        return false;
      std::vector<int> &mask = masks.try_emplace(pieces[0].value, vectorBytes, -1).first->second;
      for (unsigned copy = 0; copy < vectorBytes; copy += block)
        if (std::exchange(mask[copy + address % block], pieces[0].byte + copy) >= 0)
          return false;
    }
    for (auto [address, pieces] : llvm::enumerate(output))
      pieces[0] = {emit.shuffleBytes(pieces[0].value, masks[pieces[0].value]),
                   int(address % block)};
    return true;
  }

  /// For bytes that are all in place.
  unsigned blend(const Pieces &bytes) {
    llvm::MapVector<unsigned, std::vector<int>> masks;
    for (unsigned lane = 0, byte = 0; byte < bytes.size(); ++lane, byte += wordBits / 8) {
      if (bytes[byte].empty())
        continue;
      std::vector<int> &mask = masks[bytes[byte][0].value];
      if (mask.empty())
        llvm::append_range(mask, llvm::seq<int>(lanes));
      mask[lane] += lanes;
    }
    unsigned result = masks.front().first;
    for (const auto &[value, mask] : llvm::drop_begin(masks))
      result = emit.shuffleOnce(Instruction::Shuffle, {result, value}, mask);
    return result;
  }

  /// Each block has its bytes at its top, and is stored whole. The last goes first, so that the
  /// one before it covers the rest. Those near the start of the group are stored in two exact
  /// parts.
  void storeByBlocks(unsigned size) {
    const size_t perVector = size_t{size} * (vectorBytes / block);
    for (size_t vector = llvm::divideCeil(output.size(), perVector); vector-- > 0;) {
      struct Part {
        unsigned skipped;
        size_t first;
        unsigned bytes;
      };
      llvm::SmallVector<Part> parts;
      Pieces bytes(vectorBytes);
      for (unsigned home = 0; home < vectorBytes; home += block) {
        const size_t first = vector * perVector + size_t{home} / block * size;
        const size_t end = std::min(first + size, output.size());
        auto addPart = [&](Part part) {
          parts.push_back(part);
          for (size_t at = std::max(part.first, first); at < part.first + part.bytes; ++at)
            bytes[part.skipped + at - part.first] = output[at];
        };
        if (first >= end)
          break;
        const unsigned exact = std::bit_floor(end - first);
        if (end >= block)
          addPart({home, end - block, block});
        else
          addPart({home, first, exact});
        if (end < block && first + exact < end)
          addPart({home + block / 2, end - exact, exact});
      }
      const unsigned value = assemble(bytes);
      for (const Part &part : llvm::reverse(parts))
        store(value, part.skipped, part.first, part.bytes);
    }
  }

  void byteByByte(llvm::ArrayRef<unsigned> values) {
    for (int64_t byte = 0; byte < int64_t(output.size()); ++byte) {
      llvm::SmallVector<unsigned> parts;
      for (auto [index, value] : llvm::enumerate(values))
        if (const int64_t distance = int64_t(index * width) - 8 * byte;
            distance < 8 && -distance < width)
          parts.push_back(emit.applyWith(distance < 0 ? WordOp::ShiftRight : WordOp::ShiftLeft,
                                         value, std::abs(distance)));
      store(emit.join(parts), 0, byte, 1);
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
    if (rows.narrow && rows.bytePairs && block == blockBytes && width != 7) {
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

  /// The bitwise or of as few shuffles as will do. A lone shuffle leaves the bytes
  /// past the last as they are.
  unsigned assemble(llvm::ArrayRef<Pieces::value_type> bytes) {
    std::vector<std::pair<unsigned, std::vector<int>>> terms;
    for (auto [at, pieces] : llvm::enumerate(bytes))
      for (const Piece &piece : pieces) {
        auto term = llvm::find_if(terms, [&, place = at](const auto &each) {
          return each.first == piece.value && each.second[place] < 0;
        });
        if (term == terms.end())
          term = terms.emplace(term, piece.value, std::vector<int>(vectorBytes, -1));
        term->second[at] = piece.byte;
      }
    for (size_t at = bytes.size(); terms.size() == 1 && at < vectorBytes; ++at)
      terms[0].second[at] = static_cast<int>(at);
    llvm::SmallVector<unsigned> parts;
    for (auto &[value, mask] : terms)
      parts.push_back(emit.shuffleBytes(value, std::move(mask)));
    return emit.join(parts);
  }

  Emitter &emit;
  const Packing &packing;
  const Access &access;
  const PackedGroup &group;
  const unsigned lanes;
  const unsigned wordBits;
  const unsigned vectorBytes;
  const unsigned block;
  /// How many lanes of each vector are the group's.
  const unsigned ownLanes;
  const unsigned words;
  /// The bits in each run.
  unsigned width;
  const PackingRows rows;
  Pieces output;
  std::vector<unsigned> stores;
};

} // namespace

void packGroup(Emitter &emit, const Packing &packing, const Access &access,
               const PackedGroup &group) {
  GroupPacker(emit, packing, access, group).run();
}

} // namespace bfly
