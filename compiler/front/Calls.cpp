// Checks that a call passes the output and each argument once.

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

std::optional<unsigned> findArgument(const Kernel &kernel, llvm::StringRef name) {
  const auto found =
      llvm::find_if(kernel.arguments, [&](const Argument &each) { return each.name == name; });
  return found == kernel.arguments.end()
             ? std::nullopt
             : std::optional<unsigned>(found - kernel.arguments.begin());
}

Expected<Parameter> buildParameter(const syntax::Passed &passed, const Scope &scope,
                                   const Kernel &kernel) {
  if (passed.table)
    return Parameter{.kind = Parameter::Table, .symbol = passed.table->text.str()};
  if (!passed.value) {
    const std::optional<unsigned> argument = findArgument(kernel, passed.inPlace[1].text);
    if (passed.inPlace[0].text != "out" || !argument)
      return errorAt(passed.inPlace[0].loc(), "only the output can be in place of an argument",
                     "write 'out = " + kernel.arguments[0].name + "'");
    return Parameter{Parameter::InPlace, *argument};
  }
  const syntax::Expr &value = *passed.value;
  if (value.kind == syntax::Expr::Name && value.token.text == "out")
    return Parameter{Parameter::Output};
  if (const auto argument = findArgument(kernel, value.token.text);
      argument && value.kind == syntax::Expr::Name)
    return Parameter{Parameter::Input, *argument};
  BFLY_TRY(const int64_t number, evaluateInt(value, scope));
  return Parameter{.kind = Parameter::Integer, .value = number};
}

Error requireOnce(const Kernel &kernel, llvm::ArrayRef<Parameter> call) {
  auto check = [&](const std::string &name, Parameter::Kind kind,
                   std::optional<unsigned> argument) -> Error {
    const size_t count = llvm::count_if(call, [&](const Parameter &each) {
      return (each.kind == kind || each.kind == Parameter::InPlace) &&
             each.argument == argument.value_or(each.argument);
    });
    if (count == 1)
      return Error::success();
    return errorAt(kernel.loc,
                   "the call of '" + kernel.name + "' " +
                       (count == 0 ? "does not pass " + name : "passes " + name + " twice"),
                   "list out and each argument once; 'out = " + kernel.arguments[0].name +
                       "' passes both as one array");
  };
  BFLY_CHECK(check("out", Parameter::Output, std::nullopt));
  for (const auto &[index, argument] : llvm::enumerate(kernel.arguments))
    BFLY_CHECK(check(argument.name, Parameter::Input, index));
  return Error::success();
}

} // namespace

Error buildCall(const syntax::Kernel &definition, const Scope &scope, Kernel &kernel) {
  if (definition.alignment) {
    BFLY_TRY(const int64_t bytes, evaluateInt(*definition.alignment, scope));
    if (bytes < 1 || bytes > maxAlignment || !llvm::isPowerOf2_64(bytes))
      return errorAt(definition.alignment->start, "an alignment is a power of two up to " +
                                                      llvm::Twine(maxAlignment) + ", in bytes");
    if (bytes > kernel.result.word.bits / 8)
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
