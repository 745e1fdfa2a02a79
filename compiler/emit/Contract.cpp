#include "emit/Contract.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using llvm::Metadata;

namespace bfly {
namespace {

constexpr int64_t contractFormat = 1;

struct ContractWriter {
  llvm::LLVMContext &context;
  const Program &program;
  const Kernel &kernel;

  Metadata *item(Metadata *ready) const { return ready; }
  Metadata *item(llvm::StringRef text) const { return llvm::MDString::get(context, text); }
  Metadata *item(int64_t number) const {
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::getSigned(llvm::Type::getInt64Ty(context), number));
  }
  template <typename... Items> llvm::MDNode *tuple(const Items &...items) const {
    return llvm::MDNode::get(context, {item(items)...});
  }

  Metadata *array(llvm::StringRef role, llvm::StringRef name, const Type &type,
                  const Order &order) const {
    Metadata *permutation = item("standard");
    if (!isStandard(order)) {
      std::vector<uint16_t> narrow(order.begin(), order.end());
      permutation = llvm::ConstantAsMetadata::get(llvm::ConstantDataArray::get(context, narrow));
    }
    return tuple(role, name, "bits", program.word.bits, "range", type.range.lo, type.range.hi,
                 "scale", type.scale, "levels", type.basis.levels, "root", type.basis.root, "order",
                 permutation);
  }

  Metadata *function(const RingExpr &expr) const {
    switch (expr.kind) {
    case RingExpr::Argument:
      return item(kernel.arguments[expr.value].name);
    case RingExpr::Apply:
    case RingExpr::Reduce:
      return function(expr.operands[0]);
    case RingExpr::Times:
      return tuple("times", expr.value, function(expr.operands[0]));
    default:
      const char *op = expr.kind == RingExpr::Mul ? "*" : expr.kind == RingExpr::Add ? "+" : "-";
      return tuple(op, function(expr.operands[0]), function(expr.operands[1]));
    }
  }
};

} // namespace

void attachContract(llvm::Function &function, const Program &program, const PlacedKernel &placed) {
  const Kernel &kernel = *placed.kernel;
  const ContractWriter writer{function.getContext(), program, kernel};
  llvm::NamedMDNode *format = function.getParent()->getOrInsertNamedMetadata("bfly.format");
  if (format->getNumOperands() == 0)
    format->addOperand(writer.tuple(contractFormat));

  const Ring &ring = program.ring;
  std::vector<Metadata *> clauses{
      writer.tuple("ring", toString(ring.kind), "q", ring.q, "n", ring.n)};
  for (auto [index, argument] : llvm::enumerate(kernel.arguments))
    clauses.push_back(
        writer.array("input", argument.name, argument.type, placed.network.orders[index + 1]));
  clauses.push_back(writer.array("output", "out", kernel.result, placed.network.orders[0]));
  clauses.push_back(writer.tuple("function", writer.function(kernel.body[0])));
  function.setMetadata("bfly.contract", llvm::MDNode::get(function.getContext(), clauses));
}

} // namespace bfly
