// Puts a verdict and a whole contract in words.

#include "report/Verdict.h"

#include "report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

/// The first indices of an order that a program lists.
constexpr size_t shownOfOrder = 6;

std::string describeOrder(const Type &type) {
  if (type.anyOrder && type.basis.levels != 0)
    return "private order";
  if (llvm::is_sorted(type.order))
    return "standard order";
  const auto first = llvm::ArrayRef(type.order).take_front(shownOfOrder);
  return formatv("order {0:$[, ]}{1}", llvm::make_range(first.begin(), first.end()),
                 type.order.size() > shownOfOrder ? ", ..." : "");
}

std::string describeArray(const Argument &array) {
  const Type &type = array.type;
  const std::string basis = type.basis.levels == 0
                                ? "coefficients"
                                : formatv("transform by {0} with root {1}",
                                          countOf(type.basis.levels, "level"), type.basis.root)
                                      .str();
  return formatv("{0}: {1}, scale {2}, {3}", describeType(array.name, type), basis, type.scale,
                 describeOrder(type));
}

/// If a result is one whole argument in another basis, this says so.
std::optional<std::string> describeChange(const Kernel &kernel, unsigned result) {
  std::optional<unsigned> source;
  for (auto [element, whole] : llvm::enumerate(kernel.bodyOf(result))) {
    const RingExpr *expr = &whole;
    while (expr->kind == RingExpr::Apply || expr->kind == RingExpr::Reduce)
      expr = &expr->operands.front();
    if (expr->kind != RingExpr::Argument || expr->element != element ||
        expr->argument != source.value_or(expr->argument))
      return std::nullopt;
    source = expr->argument;
  }
  const auto &[name, from] = kernel.arguments[source.value_or(0)];
  const Type &to = kernel.results[result].type;
  if (from.shape != to.shape || (from.basis.levels == 0) == (to.basis.levels == 0))
    return std::nullopt;
  return (from.basis.levels == 0 ? "the transform of " : "the inverse transform of ") + name;
}

} // namespace

std::string Verdict::claim() const {
  return !objection.empty()
             ? objection + "."
             : "For every input that meets a kernel's contract, its code gives the result that the "
               "contract states, and touches only its own arrays, tables and stack. No branch or "
               "address depends on the input.";
}

Entries describeContract(const Kernel &kernel, const Ring &ring, const Verdict &verdict) {
  Entries entries;
  entries.reserve(kernel.arguments.size() + 2 * kernel.results.size() + 1);
  for (const Argument &argument : kernel.arguments)
    entries.emplace_back("input", describeArray(argument));
  for (const Argument &result : kernel.results)
    entries.emplace_back("output", describeArray(result));
  for (auto [index, result] : llvm::enumerate(kernel.results))
    entries.emplace_back("claim", formatv("{0} = {1}", result.name,
                                          describeChange(kernel, index)
                                              .value_or(describeFunction(kernel, index) + ", in " +
                                                        toString(ring))));
  if (const auto proof = verdict.proofs.find(&kernel); proof != verdict.proofs.end())
    entries.emplace_back("proved", proof->second);
  return entries;
}

} // namespace bfly
