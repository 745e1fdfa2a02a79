// Addresses in loops, and the text of `--print network`.

#include "ir/Network.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace bfly {

std::vector<Buffer> buffersOf(const Kernel &kernel, const Ring &ring) {
  auto buffer = [&](Buffer::Kind kind, const std::string &name, const Type &type) {
    return Buffer{kind, name, type.words(ring), type.word,
                  type.form == Type::WithCompanions ? ring.n : 0};
  };
  std::vector<Buffer> buffers{buffer(Buffer::Output, "out", kernel.result)};
  buffers[0].required = kernel.result.range;
  for (const Argument &argument : kernel.arguments)
    buffers.push_back(buffer(Buffer::Argument, argument.name, argument.type));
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
      "load",  "broadcast", "store",      "shuffle", "copy",    "add",      "sub",
      "scale", "mul",       "accumulate", "narrow",  "nonzero", "zerowhere"};
  os << (node.isDouble ? "double " : "") << (node.isView ? "view" : names[node.kind]);
  for (NodeId operand : node.operands)
    os << " %" << operand;
  if (node.kind == Node::Load || node.kind == Node::Broadcast || node.kind == Node::Store)
    print(os << " ", node.access, network.buffers);
  if (!node.mask.empty()) {
    os << " <";
    llvm::interleave(node.mask, os, " ");
    os << ">";
  }
  if (!node.factors.empty()) {
    os << " by <";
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
