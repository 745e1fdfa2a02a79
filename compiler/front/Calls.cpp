// Checks that a call passes each result and each argument once.

#include "front/Calls.h"

#include "front/Constants.h"

using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

constexpr size_t maxParameters = 64;
constexpr int64_t maxAlignment = 4096;

Expected<int64_t> evaluateInt(const syntax::Expr &expr, const Scope &scope) {
  BFLY_TRY(const Integer value, evaluateConstant(expr, scope));
  if (value < INT64_MIN || value > INT64_MAX)
    return errorAt(expr.start, "this number does not fit 64 bits");
  return int64_t(value);
}

std::optional<unsigned> findArray(llvm::ArrayRef<Argument> arrays, llvm::StringRef name) {
  const auto *found =
      llvm::find_if(arrays, [&](const Argument &each) { return each.name == name; });
  return found == arrays.end() ? std::nullopt : std::optional<unsigned>(found - arrays.begin());
}

/// A lone result is `out`, whatever else it is called.
std::optional<unsigned> findResult(const Kernel &kernel, llvm::StringRef name) {
  return kernel.results.size() == 1 && name == "out" ? 0 : findArray(kernel.results, name);
}

Expected<Parameter> buildParameter(const syntax::Passed &passed, const Scope &scope,
                                   const Kernel &kernel) {
  if (passed.table)
    return Parameter{.kind = Parameter::Table, .symbol = passed.table->text.str()};
  if (!passed.value) {
    const std::optional<unsigned> argument = findArray(kernel.arguments, passed.inPlace[1].text);
    const std::optional<unsigned> result = findResult(kernel, passed.inPlace[0].text);
    if (!result || !argument)
      return errorAt(passed.inPlace[0].loc(), "only the output can be in place of an argument",
                     "write '" + kernel.spell({Parameter::InPlace}) + "'");
    return Parameter{.kind = Parameter::InPlace, .argument = *argument, .result = *result};
  }
  const syntax::Expr &value = *passed.value;
  const llvm::StringRef name = value.kind == syntax::Expr::Name ? value.token.text : "";
  if (const auto result = findResult(kernel, name))
    return Parameter{.kind = Parameter::Output, .result = *result};
  if (const auto argument = findArray(kernel.arguments, name))
    return Parameter{Parameter::Input, *argument};
  BFLY_TRY(const int64_t number, evaluateInt(value, scope));
  return Parameter{.kind = Parameter::Integer, .value = number};
}

Error requireOnce(const Kernel &kernel, llvm::ArrayRef<Parameter> call) {
  for (const auto &[buffer, array] : llvm::enumerate(kernel.arrays())) {
    const size_t count = llvm::count_if(call, [&, own = buffer](const Parameter &each) {
      return (each.isResult() && each.result == own) ||
             (each.isArgument() && kernel.bufferOf(each.argument) == own);
    });
    if (count != 1)
      return errorAt(
          kernel.loc,
          "the call of '" + kernel.name + "' " +
              (count == 0 ? "does not pass " + array.name : "passes " + array.name + " twice"),
          llvm::Twine("list ") + (kernel.results.size() == 1 ? "out" : "each result") +
              " and each argument once; '" + kernel.spell({Parameter::InPlace}) +
              "' passes both as one array");
  }
  return Error::success();
}

} // namespace

Error buildCall(const syntax::Kernel &definition, const Scope &scope, Kernel &kernel) {
  if (definition.alignment) {
    BFLY_TRY(const int64_t bytes, evaluateInt(*definition.alignment, scope));
    if (bytes < 1 || bytes > maxAlignment || !llvm::isPowerOf2_64(bytes))
      return errorAt(definition.alignment->start, "an alignment is a power of two up to " +
                                                      llvm::Twine(maxAlignment) + ", in bytes");
    if (bytes > kernel.results[0].type.word.bits / 8)
      kernel.alignment = bytes;
  }
  if (definition.call.empty())
    return Error::success();
  if (definition.call.size() > maxParameters)
    return errorAt(kernel.loc, "this call has more than the limit of " +
                                   llvm::Twine(maxParameters) + " arguments");
  std::vector<Parameter> call;
  for (const syntax::Passed &passed : definition.call) {
    BFLY_TRY(Parameter parameter, buildParameter(passed, scope, kernel));
    call.push_back(std::move(parameter));
  }
  BFLY_CHECK(requireOnce(kernel, call));
  if (call != kernel.parameters())
    kernel.call = std::move(call);
  return Error::success();
}

} // namespace bfly
