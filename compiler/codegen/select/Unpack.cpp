// One shuffle of bytes brings each word into its lane, among bits of its neighbours. A product by a
// power of two then shifts each lane by its own distance, and a mask or a shift clears the rest.

#include "codegen/select/Unpack.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace bfly {
namespace {

class Unpacker {
public:
  Unpacker(Emitter &emit, const Packing &packing, const Access &access)
      : emit(emit), packing(packing), access(access), wordBits(emit.type.word.bits),
        wordBytes(wordBits / 8), vectorBytes(emit.type.bits() / 8) {
    for (unsigned lane = 0; lane < emit.type.lanes; ++lane)
      starts.push_back(packing.bitOf(access.offset + lane));
  }

  /// Each half is loaded from within the bytes that its own vector would be.
  void loadHalves(llvm::ArrayRef<LoadedBlock> halves) {
    const unsigned size = emit.lanesInBlock();
    llvm::SmallVector<unsigned, 2> parts;
    std::vector<int> mask;
    for (auto [index, half] : llvm::enumerate(halves)) {
      for (unsigned lane = 0; lane < size; ++lane) {
        starts[index * size + lane] = packing.bitOf(half.vector.offset + half.block * size + lane);
        mask.push_back(static_cast<int>(index * emit.type.lanes + lane));
      }
      const int64_t first =
          std::min(starts[index * size] / 8,
                   packing.windowOf(half.vector.offset, emit.type).hi + 1 - blockBytes);
      parts.push_back(load(Instruction::Load, {first, first + blockBytes - 1}));
      origins.push_back(first - int64_t(index) * blockBytes);
    }
    loaded = emit.shuffle(parts, std::move(mask));
  }

  unsigned run(unsigned shift) {
    const int64_t mask = ((int64_t{1} << packing.bits) - 1) << shift;
    if (emit.type.lanes == 1)
      return emit.applyWith(WordOp::ShiftLeft, byteByByte(), shift);
    if (llvm::all_of(starts, [&](int64_t start) { return start % 8 <= shift; })) {
      const unsigned low = gather([&](int64_t start, int place) { return start / 8 + place; });
      const unsigned moved =
          emit.shiftEach(low, forEach([&](int64_t start) { return shift - start % 8; }));
      return packing.bits % 8 == 0 ? moved : emit.applyWith(WordOp::And, moved, mask);
    }
    const unsigned lowered =
        emit.applyWith(WordOp::ShiftRight, leftAligned(), wordBits - packing.bits - shift);
    return shift == 0 ? lowered : emit.applyWith(WordOp::And, lowered, mask);
  }

private:
  int64_t lastByte(int64_t start) const { return (start + packing.bits - 1) / 8; }

  std::vector<unsigned> forEach(llvm::function_ref<unsigned(int64_t start)> function) const {
    std::vector<unsigned> values;
    llvm::append_range(values, llvm::map_range(starts, function));
    return values;
  }

  unsigned load(Instruction::Kind kind, Interval bytes) {
    const unsigned value = emit.add(kind, {}, "packed");
    emit[value].access = inBytes(access, packing, bytes.lo);
    emit[value].bytes = bytes.size();
    return value;
  }

  unsigned byteByByte() {
    const int64_t start = starts[0];
    llvm::SmallVector<unsigned> parts;
    for (int64_t byte = start / 8; byte <= lastByte(start); ++byte)
      parts.push_back(emit.applyWith(8 * byte < start ? WordOp::ShiftRight : WordOp::ShiftLeft,
                                     load(Instruction::Load, {byte, byte}),
                                     std::abs(8 * byte - start)));
    const unsigned word = emit.join(parts);
    return (start + packing.bits) % 8 == 0 || packing.bits == wordBits
               ? word
               : emit.applyWith(WordOp::And, word, (int64_t{1} << packing.bits) - 1);
  }

  /// Each word at the top of its lane. One that spans more bytes than a lane has comes in two
  /// parts.
  unsigned leftAligned() {
    const auto spare =
        forEach([&](int64_t start) { return 8 * (lastByte(start) + 1) - start - packing.bits; });
    auto fromTheTop = [&](int64_t start, int place) {
      return lastByte(start) + 1 - wordBytes + place;
    };
    const unsigned top = emit.shiftEach(gather(fromTheTop), spare);
    if (llvm::all_of(starts, [&](int64_t start) { return fromTheTop(start, 0) <= start / 8; }))
      return top;
    const unsigned before = gather([&](int64_t start, int place) {
      return place + 1 == wordBytes ? fromTheTop(start, -1) : -1;
    });
    return emit.join({top, emit.overflowOfEach(before, spare)});
  }

  /// Loads the window, and notes where each block of the vector has each of its bytes.
  void loadWindow(Interval window) {
    const bool repeats = vectorBytes > blockBytes && window.size() <= blockBytes &&
                         llvm::isPowerOf2_64(window.size());
    loaded = load(repeats ? Instruction::Broadcast : Instruction::Load, window);
    const int blocks = llvm::divideCeil(vectorBytes, blockBytes),
              perBlock = emit.type.lanes / blocks;
    origins.clear();
    for (int block = 0; block < blocks; ++block)
      origins.push_back(window.lo - (repeats ? block * blockBytes : 0));
    auto spanOf = [&](int block) {
      return Interval{starts[block * perBlock] / 8, lastByte(starts[(block + 1) * perBlock - 1])};
    };
    auto isAtHome = [&](int block) {
      const int64_t first = origins[block] + block * int64_t{blockBytes};
      return Interval{first, first + blockBytes - 1}.contains(spanOf(block));
    };
    if (blocks == 1 || llvm::all_of(llvm::seq(blocks), isAtHome))
      return;
    // Whole elements, the larger the better, go to the blocks that need them.
    for (int element = 8; element >= wordBytes; element /= 2) {
      auto firstOf = [&](int block) {
        return std::min<int64_t>((spanOf(block).lo - window.lo) / element * element,
                                 vectorBytes - blockBytes);
      };
      if (llvm::any_of(llvm::seq(blocks), [&](int block) {
            return spanOf(block).hi - window.lo >= firstOf(block) + blockBytes;
          }))
        continue;
      std::vector<int> mask;
      for (int block = 0; block < blocks; ++block) {
        llvm::append_range(mask, llvm::seq<int>(firstOf(block) / wordBytes,
                                                firstOf(block) / wordBytes + perBlock));
        origins[block] = window.lo + firstOf(block) - block * int64_t{blockBytes};
      }
      loaded = emit.shuffle(*loaded, std::move(mask));
      return;
    }
  }

  /// A vector with the given byte at each place of each lane, or 0 if the word has no bit there.
  unsigned gather(llvm::function_ref<int64_t(int64_t start, int place)> byteAt) {
    std::vector<int64_t> wanted;
    Interval span = Interval::none();
    for (const int64_t start : starts)
      for (int place = 0; place < wordBytes; ++place) {
        const int64_t byte = byteAt(start, place);
        wanted.push_back(byte >= start / 8 && byte <= lastByte(start) ? byte : -1);
        span = wanted.back() < 0 ? span : hull(span, {byte, byte});
      }
    if (const Interval window = packing.windowOf(access.offset, emit.type);
        window.size() > vectorBytes) {
      loaded = load(Instruction::Load, span);
      origins.assign(llvm::divideCeil(vectorBytes, blockBytes), span.lo);
    } else if (!loaded) {
      loadWindow(window);
    }
    std::vector<int> mask;
    mask.reserve(wanted.size());
    for (auto [place, byte] : llvm::enumerate(wanted))
      mask.push_back(byte < 0 ? -1 : static_cast<int>(byte - origins[place / blockBytes]));
    return emit.shuffleBytes(*loaded, std::move(mask));
  }

  Emitter &emit;
  const Packing &packing;
  const Access &access;
  const unsigned wordBits;
  const int wordBytes;
  const unsigned vectorBytes;
  /// The first bit of each lane's word.
  std::vector<int64_t> starts;
  std::optional<unsigned> loaded;
  /// For each block: it finds byte b of the array at b - origin in the loaded vector.
  llvm::SmallVector<int64_t, 4> origins;
};

} // namespace

Access inBytes(const Access &access, const Packing &packing, int64_t first) {
  Access result{access.buffer, first, access.strides};
  for (int64_t &stride : result.strides)
    stride = (packing.bitOf(access.offset + stride) - packing.bitOf(access.offset)) / 8;
  return result;
}

unsigned unpackVector(Emitter &emit, const Packing &packing, const Access &access, unsigned shift) {
  return Unpacker(emit, packing, access).run(shift);
}

bool canUnpackBlocks(const Emitter &emit, const Packing &packing) {
  // A block may start at the last bit of a byte.
  const unsigned bits = emit.lanesInBlock() * packing.bits;
  return 2 * bits > 8 * blockBytes && bits + 7 <= 8 * blockBytes;
}

unsigned unpackBlocks(Emitter &emit, const Packing &packing, llvm::ArrayRef<LoadedBlock> halves,
                      unsigned shift) {
  Unpacker unpacker(emit, packing, halves[0].vector);
  unpacker.loadHalves(halves);
  return unpacker.run(shift);
}

} // namespace bfly
