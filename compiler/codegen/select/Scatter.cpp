// Bytes stay in their blocks where they can, since a store takes a block from anywhere for nothing.

#include "codegen/select/Scatter.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <bit>

namespace bfly {
namespace {

class Scatterer {
public:
  Scatterer(Emitter &emit, const Access &destination, Pieces bytes)
      : emit(emit), destination(destination), lanes(emit.type.lanes),
        wordBytes(emit.type.word.bits / 8), vectorBytes(lanes * wordBytes),
        block(std::min(vectorBytes, blockBytes)), output(std::move(bytes)) {}

  /// Where the bytes are in one block, the others do the same. Another group may then share that.
  void inRows(std::optional<unsigned> source) {
    const unsigned size = source ? block : vectorBytes;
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
        store(sideBySide(values[row], values[row + 1], source.value_or(0)),
              {0, first, vectorBytes});
        ++row;
      } else {
        store(values[row],
              {source.value_or(0) * size, first, unsigned(std::min<size_t>(size, left))});
      }
    }
  }

  /// Each block has its bytes at its top, and is stored whole. The last goes first, so that the
  /// one before it covers the rest. Those near the start are stored in two exact
  /// parts.
  void byBlocks(unsigned size) {
    const size_t perVector = size_t{size} * (vectorBytes / block);
    for (size_t vector = llvm::divideCeil(output.size(), perVector); vector-- > 0;) {
      llvm::SmallVector<ByteRun> parts;
      Pieces bytes(vectorBytes);
      for (unsigned home = 0; home < vectorBytes; home += block) {
        const size_t first = vector * perVector + size_t{home} / block * size;
        const size_t end = std::min(first + size, output.size());
        auto addPart = [&](ByteRun part) {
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
      for (const ByteRun &part : llvm::reverse(parts))
        store(value, part);
    }
  }

private:
  /// It comes after each earlier store that it overlaps.
  void store(unsigned value, ByteRun run) {
    const unsigned position = storeBytes(emit, destination, value, run);
    for (const auto &[earlier, other] : stores)
      if (other.first < run.first + run.bytes && run.first < other.first + other.bytes)
        emit[position].after.push_back(earlier);
    stores.emplace_back(position, run);
  }

  /// One block of each of two vectors. That shuffle costs less than a second store.
  unsigned sideBySide(unsigned first, unsigned second, unsigned source) {
    const unsigned size = emit.lanesInBlock();
    std::vector<int> mask;
    for (const unsigned start : {0U, lanes})
      for (unsigned lane = 0; lane < size; ++lane)
        mask.push_back(static_cast<int>(start + source * size + lane));
    return emit.shuffle({first, second}, std::move(mask));
  }

  /// Shuffles each vector once, so that every byte has the place that it will have in its row. This
  /// fails unless each word of a row then comes from one vector.
  bool turnIntoPlace() {
    std::map<unsigned, std::vector<int>> masks;
    for (auto [address, pieces] : llvm::enumerate(output)) {
      if (pieces.size() != 1 || pieces[0].value != output[address - address % wordBytes][0].value)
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
    for (unsigned lane = 0, byte = 0; byte < bytes.size(); ++lane, byte += wordBytes) {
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
  const Access &destination;
  const unsigned lanes;
  const unsigned wordBytes;
  const unsigned vectorBytes;
  const unsigned block;
  Pieces output;
  std::vector<std::pair<unsigned, ByteRun>> stores;
};

} // namespace

unsigned storeBytes(Emitter &emit, const Access &destination, unsigned value, ByteRun run) {
  const unsigned position = emit.add(Instruction::Store, value, "packed");
  emit[position].access = destination;
  emit[position].access.offset += static_cast<int64_t>(run.first);
  emit[position].bytes = run.bytes;
  emit[position].skipped = run.skipped;
  return position;
}

void storeInRows(Emitter &emit, const Access &destination, Pieces bytes,
                 std::optional<unsigned> block) {
  Scatterer(emit, destination, std::move(bytes)).inRows(block);
}

void storeByBlocks(Emitter &emit, const Access &destination, Pieces bytes, unsigned size) {
  Scatterer(emit, destination, std::move(bytes)).byBlocks(size);
}

} // namespace bfly
