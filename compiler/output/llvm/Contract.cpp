// Builds the metadata of a contract, and asks the verifier whether it is within the limits of a
// proof.

#include "output/llvm/Contract.h"

#include "ir/Companions.h"
#include "source/SourceError.h"
#include "verify/Verify.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using llvm::Metadata;

namespace bfly {
namespace {

constexpr int64_t contractFormat = 2;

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
    std::vector<Metadata *> items;
    auto add = [&](const auto &...more) { (items.push_back(item(more)), ...); };
    add(role, name, "bits", type.word.bits, "range", type.range.lo, type.range.hi);
    add("scale", type.scale, "levels", type.basis.levels, "root", type.basis.root);
    add("order", permutation);
    if (!type.shape.empty())
      add("count", type.polynomials());
    if (type.form == Type::WithCompanions)
      add("companions", companionFactor(program));
    else if (type.form == Type::Cache)
      add("cache", role == "output" ? name : llvm::StringRef(kernel.arguments[type.cacheOf].name));
    return llvm::MDNode::get(context, items);
  }

  Metadata *function(const RingExpr &expr) const {
    switch (expr.kind) {
    case RingExpr::Argument: {
      const Argument &argument = kernel.arguments[expr.argument];
      return argument.type.shape.empty() ? item(argument.name)
                                         : tuple("at", argument.name, expr.element);
    }
    case RingExpr::Inverse:
      return tuple("inverse", function(expr.operands[0]), "levels", expr.basis.levels, "root",
                   expr.basis.root);
    case RingExpr::Apply:
    case RingExpr::Reduce:
      return function(expr.operands[0]);
    case RingExpr::Times:
      return tuple("times", expr.factor, function(expr.operands[0]));
    default:
      const char *op = expr.kind == RingExpr::Mul ? "*" : expr.kind == RingExpr::Add ? "+" : "-";
      return tuple(op, function(expr.operands[0]), function(expr.operands[1]));
    }
  }
};

} // namespace

void attachContract(llvm::Function &function, const Program &program, const Kernel &kernel,
                    llvm::ArrayRef<Order> orders) {
  const ContractWriter writer{function.getContext(), program, kernel};
  llvm::NamedMDNode *format = function.getParent()->getOrInsertNamedMetadata("bfly.format");
  if (format->getNumOperands() == 0)
    format->addOperand(writer.tuple(contractFormat));

  const Ring &ring = program.ring;
  std::vector<Metadata *> clauses{
      writer.tuple("ring", toString(ring.kind), "q", ring.q, "n", ring.n)};
  for (auto [index, argument] : llvm::enumerate(kernel.arguments))
    clauses.push_back(writer.array("input", argument.name, argument.type, orders[index + 1]));
  clauses.push_back(writer.array("output", "out", kernel.result, orders[0]));
  std::vector<Metadata *> results{writer.item("function")};
  for (const RingExpr &expr : kernel.body)
    results.push_back(writer.function(expr));
  clauses.push_back(llvm::MDNode::get(function.getContext(), results));
  function.setMetadata("bfly.contract", llvm::MDNode::get(function.getContext(), clauses));
}

llvm::Error checkProvable(const Program &program, const Kernel &kernel) {
  llvm::LLVMContext context;
  llvm::Module module(program.name, context);
  auto *function =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                             llvm::Function::ExternalLinkage, kernel.symbol, module);
  // No limit depends on the orders, and an empty one counts as standard.
  attachContract(*function, program, kernel, std::vector<Order>(kernel.arguments.size() + 1));
  if (llvm::Error error = verify::checkLimits(*function->getMetadata("bfly.contract")))
    return errorAt(kernel.loc,
                   "'" + kernel.name +
                       "' is beyond the limits of a proof: " + llvm::toString(std::move(error)),
                   "split it into smaller kernels; docs/language.md lists the limits");
  return llvm::Error::success();
}

} // namespace bfly
