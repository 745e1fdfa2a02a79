// Puts a contract in words, for the person who must judge whether it is the right one.

#include "verify/spec/Contract.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// In characters: a few lines.
constexpr size_t maxFormulaText = 400;

std::string describe(const Basis &basis) {
  const size_t levels = basis.radices.size();
  if (levels == 0)
    return "coefficients";
  return formatv("split by {0} level{1} with root {2}", levels, levels == 1 ? "" : "s", basis.root);
}

std::string subscripted(const Argument &argument, unsigned index) {
  return argument.count == 1 ? argument.name : formatv("{0}[{1}]", argument.name, index).str();
}

/// `cached` names what the argument holds, if it is a cache.
std::string describe(const Argument &argument, StringRef cached) {
  std::string text = formatv("{0} in {1}..{2}, {3}", subscripted(argument, argument.count),
                             argument.range.lo, argument.range.hi, describe(argument.basis));
  if (argument.compressed)
    text += formatv(", compressed to {0} bits", argument.compressed);
  if (argument.scale != 1)
    text += formatv(", times {0}", argument.scale);
  text += is_sorted(argument.order) ? ", in standard order" : ", in its declared order";
  if (argument.companions)
    text += formatv(", with companions by {0}", *argument.companions);
  if (argument.cacheOf)
    text += formatv(", as a {0}cache of {1}", argument.isPaired ? "paired " : "", cached);
  if (argument.packed)
    text += formatv(", packed as the low {0} bits of each word", argument.packed);
  return text + "\n";
}

std::string describeMonomial(const Formula &monomial) {
  std::string factor = std::to_string(monomial.factor);
  if (monomial.power == 0)
    return factor;
  return (monomial.factor == 1 ? "" : factor + " ") + "x^" + std::to_string(monomial.power);
}

/// The text of each node.
std::vector<std::string> describeFunction(const Contract &contract) {
  std::vector<std::string> texts;
  auto operand = [&](unsigned index) {
    const Formula &formula = contract.function[index];
    return !formula.hasOperands() || formula.kind == Formula::Inverse ? texts[index]
                                                                      : "(" + texts[index] + ")";
  };
  for (const Formula &formula : contract.function) {
    std::string text;
    if (formula.kind == Formula::Input)
      text = subscripted(contract.inputs[formula.input], formula.element);
    else if (formula.kind == Formula::Monomial)
      text = describeMonomial(formula);
    else if (formula.kind == Formula::Multiple)
      text = formatv("{0} * {1}", formula.factor, operand(formula.x));
    else if (formula.kind == Formula::Inverse)
      text = formatv("inverse({0}, {1})", texts[formula.x], describe(formula.basis));
    else
      text = formatv("{0} {1} {2}", operand(formula.x),
                     formula.kind == Formula::Sum          ? "+"
                     : formula.kind == Formula::Difference ? "-"
                                                           : "*",
                     operand(formula.y));
    // Shared nodes can double the text at each level.
    texts.push_back(text.size() > maxFormulaText ? text.substr(0, maxFormulaText) + "..." : text);
  }
  return texts;
}

/// A change of basis leaves the element as it is, so the function alone would hide it.
StringRef describeChange(const Contract &contract, const Formula &result, const Argument &output) {
  if (result.kind != Formula::Input)
    return "";
  const size_t from = contract.inputs[result.input].basis.radices.size(),
               to = output.basis.radices.size();
  return from == 0 && to != 0   ? "the transform of "
         : from != 0 && to == 0 ? "the inverse transform of "
                                : "";
}

} // namespace

std::string describe(const Contract &contract) {
  std::string text =
      formatv("  ring    Z_{0}[x] / ({1}){2}\n", contract.field.q, contract.ring.text(),
              contract.width().bits == 32 ? ", in 32 bits" : "");
  for (const Argument &input : contract.inputs)
    text += "  input   " + describe(input, contract.inputs[input.cacheOf.value_or(0)].name);
  for (const Argument &output : contract.outputs)
    text += "  output  " + describe(output, "the function");
  const std::vector<std::string> nodes = describeFunction(contract);
  auto result = contract.results.begin();
  for (const Argument &output : contract.outputs)
    for (unsigned index = 0; index < output.count; ++index, ++result)
      text += formatv("  claim   {0} = {1}{2}\n", subscripted(output, index),
                      describeChange(contract, contract.function[*result], output), nodes[*result]);
  if (contract.inverts())
    text += "  returns 1 if a leaf has no inverse and becomes 0, and otherwise 0\n";
  return text;
}

} // namespace bfly::verify
