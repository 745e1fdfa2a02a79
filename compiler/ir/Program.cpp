// Sizes of types, walks over expressions, and the text of `--print program`.

#include "ir/Program.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {

bool isStandard(const Order &order) { return llvm::is_sorted(order); }

unsigned Type::polynomials() const {
  unsigned count = 1;
  for (unsigned extent : shape)
    count *= extent;
  return count;
}

unsigned Type::wordsPerPolynomial(const Ring &ring) const {
  if (form == Cache)
    return ring.n - ring.n / leafDegree(ring, basis);
  return form == WithCompanions ? 2 * ring.n : ring.n;
}

void Kernel::forEachExpr(llvm::function_ref<void(const RingExpr &)> visit) const {
  std::vector<llvm::ArrayRef<RingExpr>> pending{body};
  for (size_t next = 0; next < pending.size(); ++next)
    for (const RingExpr &expr : llvm::ArrayRef(pending[next])) {
      visit(expr);
      pending.emplace_back(expr.operands);
    }
}

llvm::ArrayRef<RingExpr> Kernel::bodyOf(unsigned result) const {
  llvm::ArrayRef<RingExpr> rest = body;
  for (const Argument &earlier : llvm::ArrayRef(results).take_front(result))
    rest = rest.drop_front(earlier.type.polynomials());
  return rest.take_front(results[result].type.polynomials());
}

std::optional<int64_t> Kernel::aimOf(const Routine &reducer) const {
  if (reducer.aimsAt >= results.size())
    return std::nullopt;
  auto lowOf = [](const Argument &result) { return result.type.residues().range.lo; };
  const int64_t low = lowOf(results[reducer.aimsAt]);
  const auto earlier = llvm::ArrayRef(results).take_front(reducer.aimsAt);
  return llvm::is_contained(llvm::map_range(earlier, lowOf), low) ? std::nullopt
                                                                  : std::optional(low);
}

std::vector<Parameter> Kernel::parameters() const {
  if (!call.empty())
    return call;
  std::vector<Parameter> plain;
  plain.reserve(arrayCount());
  for (unsigned result = 0; result < results.size(); ++result)
    plain.push_back({.kind = Parameter::Output, .result = result});
  for (unsigned argument = 0; argument < arguments.size(); ++argument)
    plain.push_back({Parameter::Input, argument});
  return plain;
}

std::string Kernel::spell(const Parameter &parameter) const {
  const std::string &name = arguments[parameter.argument].name;
  const std::string result = results.size() == 1 ? "out" : results[parameter.result].name;
  return parameter.kind == Parameter::Output    ? result
         : parameter.kind == Parameter::Input   ? name
         : parameter.kind == Parameter::InPlace ? result + " = " + name
         : parameter.kind == Parameter::Table   ? "&" + parameter.symbol
                                                : std::to_string(parameter.value);
}

bool Kernel::contains(RingExpr::Kind kind) const {
  bool found = false;
  forEachExpr([&](const RingExpr &expr) { found |= expr.kind == kind; });
  return found;
}

bool Kernel::isEncoded() const {
  return llvm::any_of(
      arrays(), [](const Argument &array) { return array.type.compressed || array.type.packed; });
}

bool Transform::rescales() const {
  return llvm::any_of(
      steps, [](const TransformStep &step) { return step.kind == TransformStep::Rescale; });
}

bool hasStandardLevels(const Transform &transform, const Program &program) {
  return llvm::all_of(transform.steps, [&](const TransformStep &step) {
    const Butterfly &butterfly = program.butterflies[step.butterfly];
    return step.kind == TransformStep::Level && butterfly.fromPrelude && butterfly.isPlain();
  });
}

namespace {

/// "[1][2]" for polynomial 5 of a matrix with three columns.
std::string subscript(const Type &type, unsigned element) {
  std::string text;
  for (unsigned extent : llvm::reverse(type.shape)) {
    text.insert(0, "[" + std::to_string(element % extent) + "]");
    element /= extent;
  }
  return text;
}

/// Shows transforms and reducers by name if given the program, and otherwise looks through them.
std::string describe(const RingExpr &expr, const Kernel &kernel, const Program *program,
                     bool bracketSums = false) {
  auto operand = [&](size_t index, bool bracket) {
    return describe(expr.operands[index], kernel, program, bracket);
  };
  switch (expr.kind) {
  case RingExpr::Argument:
    return kernel.arguments[expr.argument].name +
           subscript(kernel.arguments[expr.argument].type, expr.element);
  case RingExpr::Apply:
  case RingExpr::Reduce:
    if (!program)
      return operand(0, bracketSums);
    return (expr.kind == RingExpr::Apply ? expr.transform->name
                                         : program->routines[expr.reducer].name) +
           "(" + operand(0, false) + ")";
  case RingExpr::Times:
    return std::to_string(expr.factor) + " * " + operand(0, true);
  case RingExpr::Monomial:
    return expr.power == 0 ? std::to_string(expr.factor)
                           : (expr.factor == 1 ? "" : std::to_string(expr.factor) + " * ") + "x^" +
                                 std::to_string(expr.power);
  case RingExpr::Shift:
    return operand(0, true) + " * x^" + std::to_string(expr.power);
  case RingExpr::Inverse:
    return "inverse(" + operand(0, false) + ")";
  case RingExpr::Mul:
    return operand(0, true) + " * " + operand(1, true);
  case RingExpr::Add:
  case RingExpr::Sub:
    break;
  }
  std::string sum = operand(0, false) + (expr.kind == RingExpr::Add ? " + " : " - ") +
                    operand(1, expr.kind == RingExpr::Sub);
  return bracketSums ? "(" + sum + ")" : sum;
}

std::string describeBody(const Kernel &kernel, unsigned result, const Program *program) {
  std::vector<std::string> parts;
  parts.reserve(kernel.body.size());
  for (const RingExpr &expr : kernel.bodyOf(result))
    parts.push_back(describe(expr, kernel, program));
  return kernel.results[result].type.shape.empty() ? parts[0] : "(" + llvm::join(parts, ", ") + ")";
}

std::string describe(const Type &type) {
  return llvm::formatv("levels {0} root {1} in {2} scale {3} order {4}{5}{6}", type.basis.levels,
                       type.basis.root, toString(type.range), type.scale,
                       type.anyOrder            ? "any"
                       : isStandard(type.order) ? "standard"
                                                : "listed",
                       type.compressed ? " compressed " + std::to_string(type.compressed) : "",
                       type.packed ? " packed " + std::to_string(type.packed) : "");
}

} // namespace

std::string describeFunction(const Kernel &kernel, unsigned result) {
  return describeBody(kernel, result, nullptr);
}

void print(llvm::raw_ostream &os, const Program &program) {
  os << "module " << program.name << " over " << toString(program.ring) << "\n";
  for (const Routine &routine : program.routines)
    if (routine.aimsAt == 0)
      os << toString(routine.kind) << " " << routine.name
         << (routine.eligible ? "\n" : " unused\n");
  for (const Transform &transform : llvm::make_pointee_range(program.transforms)) {
    os << "transform " << transform.name << "\n";
    for (const TransformStep &step : transform.steps)
      if (step.kind == TransformStep::Level)
        os << "  level " << step.level << " " << program.butterflies[step.butterfly].name
           << " gain " << step.gain << (step.twists.empty() ? "\n" : " twisted\n");
      else if (step.kind == TransformStep::Rescale)
        os << "  rescale\n";
      else
        os << "  reduce " << program.routines[step.reducer].name << " on "
           << llvm::count(step.selected, true) << " coefficients\n";
  }
  for (const Kernel &kernel : program.kernels) {
    os << "kernel " << kernel.symbol << " = ";
    for (unsigned result = 0; result < kernel.results.size(); ++result)
      os << (result == 0 ? "" : ", ") << describeBody(kernel, result, &program);
    os << (kernel.byHand ? " by hand\n" : "\n");
    for (const Argument &array : llvm::concat<const Argument>(kernel.arguments, kernel.results))
      os << "  " << array.name << ": " << describe(array.type) << "\n";
  }
}

} // namespace bfly
