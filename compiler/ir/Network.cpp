// Addresses in loops, and the text of `--print network`.

#include "ir/Network.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

Interval Buffer::bytesAt(int64_t offset, unsigned lanes) const {
  if (packing)
    return kind == Output ? packing->spanOf(offset, lanes)
                          : packing->windowOf(offset, {word, lanes});
  return {offset * word.bits / 8, (offset + lanes) * word.bits / 8 - 1};
}

int64_t Buffer::bytes() const {
  return (packing ? packing->bitOf(words) : int64_t{words} * word.bits) / 8;
}

std::vector<Buffer> buffersOf(const Kernel &kernel, const Ring &ring) {
  std::vector<Buffer> buffers;
  for (const auto &[name, type] : kernel.arrays()) {
    const bool isResult = buffers.size() < kernel.results.size();
    Buffer &buffer = buffers.emplace_back(Buffer{isResult ? Buffer::Output : Buffer::Argument, name,
                                                 type.words(ring), type.word,
                                                 type.form == Type::WithCompanions ? ring.n : 0});
    if (isResult)
      buffer.required = type.residues().range;
    buffer.isCache = type.form == Type::Cache;
    if (type.packed)
      buffer.packing = Packing{type.packed, ring.n};
  }
  return buffers;
}

void print(llvm::raw_ostream &os, const Access &access, llvm::ArrayRef<Buffer> buffers) {
  os << buffers[access.buffer].name << "[" << access.offset;
  for (auto [loop, stride] : llvm::enumerate(access.strides))
    os << " + " << stride << " i" << loop;
  os << "]";
}

int64_t Pass::iterations() const {
  int64_t count = 1;
  for (unsigned trip : trips)
    count *= trip;
  return count;
}

int64_t Pass::address(const Access &access, int64_t iteration) const {
  int64_t address = access.offset;
  for (size_t loop = trips.size(); loop-- > 0; iteration /= trips[loop])
    address += iteration % trips[loop] * access.strides[loop];
  return address;
}

std::string toString(const Stage &stage) {
  switch (stage.kind) {
  case Stage::Input:
    return "input " + stage.name;
  case Stage::Level:
    return "level " + std::to_string(stage.level) + " of " + stage.name;
  case Stage::Product:
    return "the leaf product";
  case Stage::Inverse:
    return "the leaf inverse";
  case Stage::Sum:
    break;
  }
  return "the sum";
}

namespace {

void printNode(llvm::raw_ostream &os, const Network &network, const Node &node) {
  static constexpr const char *names[] = {
      "load", "broadcast", "store", "constant",   "shuffle", "copy",    "add",
      "sub",  "scale",     "mul",   "accumulate", "narrow",  "nonzero", "zerowhere"};
  os << (node.isDouble ? "double " : "") << (node.isView ? "view" : names[node.kind]);
  for (NodeId operand : node.operands)
    os << " %" << operand;
  if (node.loads() || node.kind == Node::Store)
    print(os << " ", node.access, network.buffers);
  if (!node.mask.empty()) {
    os << " <";
    llvm::interleave(node.mask, os, " ");
    os << ">";
  }
  if (!node.factors.empty()) {
    os << (node.kind == Node::Constant ? " <" : " by <");
    llvm::interleave(llvm::ArrayRef(node.factors).take_front(network.lanes), os, " ");
    os << (node.factors.size() > network.lanes ? " ...>" : ">");
  }
}

} // namespace

void print(llvm::raw_ostream &os, const Network &network,
           llvm::function_ref<void(NodeId)> annotate) {
  for (const Pass &pass : network.passes) {
    os << "pass of " << network.lanes << " lanes, trips [";
    llvm::interleaveComma(pass.trips, os);
    os << (pass.rounds > 1 ? "], rounds " + std::to_string(pass.rounds) + "\n" : "]\n");
    for (NodeId id = pass.begin; id < pass.end; ++id) {
      os << "  %" << id << " = ";
      printNode(os, network, network.nodes[id]);
      if (annotate)
        annotate(id);
      os << "\n";
    }
  }
}

} // namespace bfly
