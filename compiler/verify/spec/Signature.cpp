// Reads a list of C arguments, and writes it again.

#include "verify/spec/Signature.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr size_t maxParameters = 128;
constexpr int64_t maxAlignment = 4096;

std::string spellOutput(const Contract &contract, unsigned output) {
  return contract.outputs.size() == 1 ? "out" : contract.outputs[output].name;
}

Expected<Parameter> readParameter(StringRef item, const Contract &contract) {
  Parameter parameter{Parameter::Input};
  if (item.starts_with("&") && item.size() > 1)
    return Parameter{.kind = Parameter::Table, .symbol = item.drop_front().ltrim().str()};
  if (!item.getAsInteger(item.contains_insensitive("0x") ? 0 : 10, parameter.value))
    return Parameter{.kind = Parameter::Integer, .value = parameter.value};
  StringRef name = item;
  const auto [left, right] = item.split('=');
  for (unsigned output = 0; output < contract.outputs.size(); ++output) {
    if (item == spellOutput(contract, output))
      return Parameter{.kind = Parameter::Output, .output = output};
    if (left.rtrim() == spellOutput(contract, output)) {
      parameter = {.kind = Parameter::InPlace, .output = output};
      name = right.ltrim();
    }
  }
  const auto input =
      find_if(contract.inputs, [&](const Argument &each) { return each.name == name; });
  if (input == contract.inputs.end())
    return createStringError("'" + item +
                             "' is not out, an argument, out = ARGUMENT, &SYMBOL or an integer");
  parameter.input = input - contract.inputs.begin();
  return parameter;
}

} // namespace

Signature plainSignature(const Contract &contract) {
  Signature signature{{}, contract.width().bytes()};
  for (unsigned output = 0; output < contract.outputs.size(); ++output)
    signature.parameters.push_back({.kind = Parameter::Output, .output = output});
  for (unsigned input = 0; input < contract.inputs.size(); ++input)
    signature.parameters.push_back({Parameter::Input, input});
  return signature;
}

Expected<Signature> readSignature(ArrayRef<StringRef> items, int64_t alignment,
                                  const Contract &contract) {
  if (alignment < 0 || alignment > maxAlignment || (alignment & (alignment - 1)) != 0)
    return createStringError("the alignment is not a power of two up to " + Twine(maxAlignment));
  if (items.size() > maxParameters)
    return createStringError("the call has over " + Twine(maxParameters) + " arguments");
  Signature signature{{}, std::max<uint64_t>(alignment, contract.width().bytes())};
  std::vector<unsigned> outputs(contract.outputs.size()), inputs(contract.inputs.size());
  for (const StringRef item : items) {
    Expected<Parameter> parameter = readParameter(item.trim(), contract);
    if (!parameter)
      return parameter.takeError();
    const bool isInPlace = parameter->kind == Parameter::InPlace;
    outputs[parameter->output] += isInPlace || parameter->kind == Parameter::Output;
    inputs[parameter->input] += isInPlace || parameter->kind == Parameter::Input;
    signature.parameters.push_back(std::move(*parameter));
  }
  for (const auto &[output, count] : enumerate(outputs))
    if (count != 1)
      return createStringError("the call must pass " + spellOutput(contract, output) + " once");
  for (const auto &[input, count] : zip_equal(contract.inputs, inputs))
    if (count != 1)
      return createStringError("the call must pass " + input.name + " once");
  return signature;
}

std::string describe(const Signature &signature, const Contract &contract) {
  auto spell = [&](const Parameter &parameter) -> std::string {
    const std::string &name = contract.inputs[parameter.input].name;
    const std::string output = spellOutput(contract, parameter.output);
    return parameter.kind == Parameter::Output    ? output
           : parameter.kind == Parameter::Input   ? name
           : parameter.kind == Parameter::InPlace ? output + " = " + name
           : parameter.kind == Parameter::Table   ? "&" + parameter.symbol
                                                  : std::to_string(parameter.value);
  };
  const bool isAligned = signature.alignment > contract.width().bytes();
  return "(" + join(map_range(signature.parameters, spell), ", ") + ")" +
         (isAligned ? " aligned " + std::to_string(signature.alignment) : "");
}

} // namespace bfly::verify
