// One sentence for each kind of fault. Reports give these as the reasons for reductions.

#include "excess/ranges/Faults.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly {

static std::string describeStored(const Kernel &kernel, unsigned buffer) {
  if (buffer >= kernel.results.size())
    return "a word that is tested for zero";
  const auto &[name, type] = kernel.results[buffer];
  return (type.compressed ? "what is compressed into " : "") +
         (kernel.results.size() == 1 ? "the output" : name);
}

NodeId culpritOf(const Ranges &ranges, const Fault &fault) {
  const Node &node = ranges.network.nodes[fault.node];
  return fault.kind == Fault::Operand && node.kind != Node::Accumulate
             ? node.operands[fault.position]
             : fault.node;
}

std::string describe(const Ranges &ranges, const Fault &fault) {
  const Node &node = ranges.network.nodes[fault.node];
  const Stage &stage = ranges.network.stages[node.stage];
  std::string place =
      stage.kind == Stage::Level ? "level " + std::to_string(stage.level) : toString(stage);
  std::string value = toString(fault.value), allowed = toString(fault.allowed);
  if (fault.kind == Fault::Output)
    return llvm::formatv("{0} would reach {1}, outside {2}",
                         describeStored(ranges.kernel, node.access.buffer), value, allowed);
  if (fault.kind == Fault::Operand && !ranges.routine(fault.node))
    return llvm::formatv("{0} in {1} would get {2}, outside {3}",
                         node.isDouble ? "a double product" : "a test for zero", place, value,
                         allowed);
  if (fault.kind == Fault::Operand && node.kind == Node::Narrow)
    value = "a high word in " + value;
  if (fault.kind != Fault::Overflow) {
    RoutineId routine = fault.kind == Fault::Link ? ranges.chain(fault.node)[fault.position]
                                                  : *ranges.routine(fault.node);
    return llvm::formatv("{0} in {1} would get {2}, outside {3}",
                         ranges.program.routines[routine].name, place, value, allowed);
  }
  if (node.isDouble)
    return llvm::formatv("the sum of double words in {0} would overflow, with its high word at {1}",
                         place, value);
  if (node.kind == Node::Accumulate)
    return llvm::formatv("the running sum in {0} would overflow, at {1}", place, value);
  auto operand = [&](unsigned k) {
    return toString(ranges.values(node.operands[k])[fault.element]);
  };
  return llvm::formatv("({0}) {1} ({2}) in {3} would overflow, at {4}", operand(0),
                       node.kind == Node::Sub ? "-" : "+", operand(1), place, value);
}

} // namespace bfly
