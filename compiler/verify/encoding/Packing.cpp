// Packing moves bits. So a word that is only moved bits of packed inputs is built again from the
// words that those hold, and the bits of a packed output are traced back to the words they copy.

#include "verify/encoding/Bits.h"
#include "verify/encoding/Edge.h"

#include "llvm/ADT/bit.h"

#include <map>

using namespace llvm;

namespace bfly::verify {
namespace {

size_t bytesPerPolynomial(const Argument &array) { return array.bytes() / array.count; }

/// Where q is a multiple of 2^D, decompression too only moves bits, and by this much.
std::optional<unsigned> residueShift(const Argument &array, Field field) {
  if (!array.compressed || field.q % (uint64_t{1} << array.compressed) != 0)
    return std::nullopt;
  return llvm::countr_zero(field.q) - array.compressed;
}

class InputUnpacker : Rewriter {
public:
  explicit InputUnpacker(const Decoded &packed)
      : Rewriter(packed.trace), inputs(packed.contract.inputs), field(packed.contract.field) {}

  Expected<Trace> run(const Trace &trace) {
    for (const NodeId id : live)
      visit(id);
    for (const NodeId id : trace.output)
      build(id, from[live.back()]);
    if (trace.tested)
      build(*trace.tested, from[live.back()]);
    return finish("depends on the spare bits at the end of a packed polynomial");
  }

private:
  Bits bitsOf(NodeId id) const {
    const auto found = described.find(id);
    return found == described.end() ? Bits(from.width.bits, {Bit::Unknown}) : found->second;
  }

  /// Those of a word as it is stored, or of the new input node that stands for it.
  Bits bitsOfWord(NodeId input, NodeId position, bool asStored) {
    const Argument &array = inputs[input];
    const NodeId node = to->intern({.kind = Node::Input, .operands = {input, position}});
    const unsigned shift = residueShift(array, field).value_or(0);
    Bits bits(from.width.bits);
    for (int index = 0; index < llvm::bit_width(uint64_t(array.range.hi)); ++index)
      bits[index + (asStored ? 0 : shift)] = {Bit::Copy, uint8_t(index + shift), node};
    return bits;
  }

  Bits bitsOfByte(NodeId input, size_t byte) {
    const Argument &array = inputs[input];
    const size_t size = bytesPerPolynomial(array);
    Bits bits(from.width.bits);
    for (unsigned index = 0; index < 8; ++index) {
      const size_t at = byte % size * 8 + index, word = at / array.packed;
      const NodeId position = byte / size * array.length() + word;
      bits[index] = word >= array.length() ? Bit{Bit::Unknown}
                                           : bitsOfWord(input, position, true)[at % array.packed];
    }
    return bits;
  }

  /// A node whose bits are all known is built only if arithmetic needs it.
  void build(NodeId id, const Node &user) {
    if (!moved[id] && isKnown(bitsOf(id)))
      moved[id] = assemble(*to, bitsOf(id), user, [&](NodeId word) {
        return bitsOfWord((*to)[word].operands[0], (*to)[word].operands[1], false);
      });
  }

  /// A constant that is added may be there to round, so it stays arithmetic.
  bool mayOnlyMove(const Node &node) const {
    return node.kind != Node::Input &&
           all_of(node.uses(), [&](NodeId operand) { return described.contains(operand); }) &&
           !(node.is(Op::Add) &&
             any_of(node.uses(), [&](NodeId operand) { return from.constant(operand) > 0U; }));
  }

  void visit(NodeId id) {
    const Node &node = from[id];
    const bool isByte = node.kind == Node::Input && inputs[node.operands[0]].packed;
    if (isByte)
      described[id] = bitsOfByte(node.operands[0], node.operands[1]);
    else if (node.kind == Node::Input && residueShift(inputs[node.operands[0]], field))
      described[id] = bitsOfWord(node.operands[0], node.operands[1], true);
    else if (mayOnlyMove(node)) {
      Bits bits = moveBits(from, id, [&](NodeId operand) { return bitsOf(operand); });
      if (any_of(bits, [](Bit bit) { return bit.kind != Bit::Unknown; }))
        described[id] = std::move(bits);
    }
    // The two words of a double word stay together.
    const bool isDouble = node.isDouble() || node.kind == Node::High;
    if (isByte || (isKnown(bitsOf(id)) && !isDouble))
      return;
    if (node.kind != Node::High)
      for (const NodeId operand : node.uses())
        build(operand, node);
    copy(id);
  }

  ArrayRef<Argument> inputs;
  Field field;
  /// In terms of the new graph's inputs.
  DenseMap<NodeId, Bits> described;
};

class OutputUnpacker {
public:
  OutputUnpacker(const Decoded &packed, ArrayRef<Fact> facts)
      : graph(std::make_shared<Graph>(*packed.trace.graph)), facts(facts),
        lowZeros(packed.lowZeros), live(Rewriter(packed.trace).live) {
    for (const NodeId id : live)
      describe(id);
    last = (*graph)[live.back()];
    ++last.time;
  }

  /// Appends the words that some bytes hold.
  Error unpack(const Argument &array, ArrayRef<NodeId> bytes, std::vector<NodeId> &words);

  const std::shared_ptr<Graph> graph;

private:
  /// How many low bits its range leaves it.
  unsigned bitsUsed(NodeId id) const {
    const Fact &fact = facts[id];
    const uint64_t most = uint64_t{graph->width.wrap(fact.lo)} + fact.span;
    return fact.kind < Fact::Constant
               ? graph->width.bits
               : std::min<unsigned>(llvm::bit_width(most), graph->width.bits);
  }

  Bits bitsOf(NodeId id) const {
    const auto found = described.find(id);
    return found == described.end() ? ownBits(id, bitsUsed(id), graph->width) : found->second;
  }

  void describe(NodeId id) {
    const Bits own = bitsOf(id);
    Bits bits = own;
    if (const Node &node = (*graph)[id]; node.kind == Node::Input)
      std::fill_n(bits.begin(), lowZeros[node.operands[0]], Bit{Bit::Zero});
    else
      bits = moveBits(*graph, id, [&](NodeId operand) { return bitsOf(operand); });
    for (auto [bit, fallback] : zip_equal(bits, own))
      if (bit.kind == Bit::Unknown || fallback.kind == Bit::Zero)
        bit = fallback;
    if (bits != own)
      described[id] = std::move(bits);
  }

  /// The nodes that could be words of the array, by the bits that packing keeps.
  std::map<Bits, NodeId> candidatesFor(const Argument &array) const {
    std::map<Bits, NodeId> candidates;
    for (const NodeId id : live) {
      const Fact &fact = facts[id];
      if (array.compressed || fact.kind < Fact::Constant ||
          graph->width.readFrom(array.range.lo, fact.lo) + fact.span > array.range.hi)
        continue;
      Bits bits = bitsOf(id);
      bits.resize(array.packed);
      candidates.try_emplace(std::move(bits), id);
    }
    return candidates;
  }

  ArrayRef<Fact> facts;
  ArrayRef<unsigned> lowZeros;
  const std::vector<NodeId> live;
  /// Where new nodes go.
  Node last;
  DenseMap<NodeId, Bits> described;
};

Error OutputUnpacker::unpack(const Argument &array, ArrayRef<NodeId> bytes,
                             std::vector<NodeId> &words) {
  const std::map<Bits, NodeId> candidates = candidatesFor(array);
  const size_t size = bytesPerPolynomial(array);
  for (size_t first = 0; first < bytes.size(); first += size) {
    std::vector<Bit> stream;
    for (const NodeId byte : bytes.slice(first, size))
      append_range(stream, ArrayRef<Bit>(bitsOf(byte)).take_front(8));
    ArrayRef<Bit> rest = stream;
    for (size_t word = 0; word < array.length(); ++word, rest = rest.drop_front(array.packed)) {
      Bits field(rest.take_front(array.packed));
      if (const auto found = candidates.find(field); found != candidates.end()) {
        words.push_back(found->second);
        continue;
      }
      field.resize(graph->width.bits);
      words.push_back(assemble(*graph, field, last, [&](NodeId id) { return bitsOf(id); }));
    }
    if (any_of(rest, [](Bit bit) { return bit.kind != Bit::Zero; }))
      return createStringError("the spare bits of byte " + Twine(first + size - 1) + " of " +
                               array.name + " are not known to be 0");
  }
  return Error::success();
}

} // namespace

Expected<Decoded> unpackInputs(const Decoded &packed) {
  Decoded result = packed;
  if (Error error = InputUnpacker(packed).run(packed.trace).moveInto(result.trace))
    return error;
  for (auto [input, zeros] : zip_equal(result.contract.inputs, result.lowZeros)) {
    input.packed = 0;
    if (const std::optional<unsigned> shift = residueShift(input, packed.contract.field)) {
      zeros = *shift;
      input.range = input.residues(packed.contract.field);
      input.compressed = 0;
    }
  }
  return result;
}

Expected<Decoded> unpackOutputs(const Decoded &packed, ArrayRef<Fact> facts) {
  OutputUnpacker unpacker(packed, facts);
  Decoded result = packed;
  result.trace.graph = unpacker.graph;
  result.trace.output.clear();
  ArrayRef<NodeId> rest = packed.trace.output;
  for (Argument &output : result.contract.outputs) {
    const ArrayRef<NodeId> units = rest.take_front(output.units());
    rest = rest.drop_front(units.size());
    if (!output.packed)
      append_range(result.trace.output, units);
    else if (Error error = unpacker.unpack(output, units, result.trace.output))
      return error;
    output.packed = 0;
  }
  return result;
}

} // namespace bfly::verify
