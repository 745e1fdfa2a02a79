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

/// A module states the first that can express it, so that an older bfly can still read most.
constexpr int64_t plainFormat = 2, formatWithCalls = 3, formatWithEncodings = 4;

bool needsEncodings(const Kernel &kernel) {
  return kernel.results.size() > 1 || kernel.contains(RingExpr::Monomial) ||
         kernel.contains(RingExpr::Shift) || kernel.isEncoded();
}

int64_t versionOf(const llvm::Module &module, llvm::StringRef name) {
  const llvm::NamedMDNode *node = module.getNamedMetadata(name);
  return node ? llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0)->getOperand(0))
                    ->getSExtValue()
              : 0;
}

/// Never lowers it.
void setVersion(llvm::Module &module, llvm::StringRef name, int64_t version) {
  llvm::LLVMContext &context = module.getContext();
  version = std::max(version, versionOf(module, name));
  llvm::NamedMDNode *node = module.getOrInsertNamedMetadata(name);
  node->clearOperands();
  node->addOperand(llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(
                                                  llvm::Type::getInt64Ty(context), version))));
}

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
    if (type.isPaired)
      add("paired");
    if (type.compressed)
      add("compressed", type.compressed);
    if (type.packed)
      add("packed", type.packed);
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
    case RingExpr::Monomial:
      return tuple("monomial", expr.factor, expr.power);
    case RingExpr::Shift:
      return tuple("*", function(expr.operands[0]), tuple("monomial", int64_t{1}, expr.power));
    default:
      const char *op = expr.kind == RingExpr::Mul ? "*" : expr.kind == RingExpr::Add ? "+" : "-";
      return tuple(op, function(expr.operands[0]), function(expr.operands[1]));
    }
  }
};

} // namespace

llvm::MDNode *buildContract(llvm::LLVMContext &context, const Program &program,
                            const Kernel &kernel, llvm::ArrayRef<Order> orders) {
  const ContractWriter writer{context, program, kernel};
  const Ring &ring = program.ring;
  std::vector<Metadata *> clauses{
      writer.tuple("ring", toString(ring.kind), "q", ring.q, "n", ring.n)};
  for (auto [index, argument] : llvm::enumerate(kernel.arguments))
    clauses.push_back(
        writer.array("input", argument.name, argument.type, orders[kernel.bufferOf(index)]));
  for (auto [result, order] : llvm::zip(kernel.results, orders))
    clauses.push_back(writer.array("output", result.name, result.type, order));
  std::vector<Metadata *> results{writer.item("function")};
  for (const RingExpr &expr : kernel.body)
    results.push_back(writer.function(expr));
  clauses.push_back(llvm::MDNode::get(context, results));
  return llvm::MDNode::get(context, clauses);
}

llvm::MDNode *buildCall(llvm::LLVMContext &context, const Program &program, const Kernel &kernel) {
  const ContractWriter writer{context, program, kernel};
  std::vector<Metadata *> items;
  for (const Parameter &parameter : kernel.parameters())
    items.push_back(writer.item(kernel.spell(parameter)));
  items.push_back(writer.item(kernel.alignment.value_or(0)));
  return llvm::MDNode::get(context, items);
}

void attachContract(llvm::Function &function, const Program &program, const Kernel &kernel,
                    llvm::ArrayRef<Order> orders) {
  setVersion(*function.getParent(), "bfly.format",
             needsEncodings(kernel) ? formatWithEncodings : plainFormat);
  function.setMetadata("bfly.contract",
                       buildContract(function.getContext(), program, kernel, orders));
}

void attachCall(llvm::Function &function, const Program &program, const Kernel &kernel) {
  setVersion(*function.getParent(), "bfly.format", formatWithCalls);
  function.setMetadata("bfly.call", buildCall(function.getContext(), program, kernel));
}

std::string writeClaims(llvm::LLVMContext &context, llvm::ArrayRef<Claim> claims,
                        const llvm::Module *source) {
  llvm::Module module("", context);
  setVersion(module, "bfly.claims", 1);
  setVersion(module, "bfly.format",
             source ? std::max(versionOf(*source, "bfly.format"), formatWithCalls)
                    : formatWithEncodings);
  llvm::NamedMDNode *functions = module.getOrInsertNamedMetadata("bfly.functions");
  auto number = [&](unsigned bits, uint64_t value) {
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getIntNTy(context, bits), value));
  };
  for (const Claim &claim : claims)
    functions->addOperand(llvm::MDNode::get(
        context, {llvm::MDString::get(context, claim.symbol), claim.contract, claim.call,
                  claim.stackBytes ? number(64, *claim.stackBytes) : nullptr,
                  claim.features ? llvm::MDString::get(context, *claim.features) : nullptr,
                  number(1, claim.wipes)}));
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return llvm::StringRef(text).ltrim().str();
}

llvm::Error checkProvable(const Program &program, const Kernel &kernel) {
  llvm::LLVMContext context;
  // No limit depends on the orders, and an empty one counts as standard.
  const std::vector<Order> orders(kernel.arrayCount());
  if (llvm::Error error = verify::checkLimits(*buildContract(context, program, kernel, orders)))
    return errorAt(kernel.loc,
                   "'" + kernel.name +
                       "' is beyond the limits of a proof: " + llvm::toString(std::move(error)),
                   "split it into smaller kernels; docs/language.md lists the limits");
  return llvm::Error::success();
}

} // namespace bfly
