#include "ir/Program.h"

#include "ir/Modular.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {

llvm::StringRef toString(RingKind kind) {
  static constexpr llvm::StringLiteral names[] = {"negacyclic", "cyclic", "trinomial", "prime"};
  return names[static_cast<size_t>(kind)];
}

int64_t Ring::rootOrder(unsigned levels) const {
  return int64_t{kind == RingKind::Negacyclic ? 2 : 1} << levels;
}

unsigned Ring::levelsOfModulus() const {
  unsigned levels = 0;
  while ((q - 1) % rootOrder(levels + 1) == 0)
    ++levels;
  return levels;
}

std::string toString(const Ring &ring) {
  return llvm::formatv("Z_{0}[x]/(x^{1} {2} 1)", ring.q, ring.n,
                       ring.kind == RingKind::Negacyclic ? "+" : "-");
}

std::vector<int64_t> blockConstants(const Ring &ring, Basis basis, unsigned levels) {
  if (levels == 0)
    return {ring.kind == RingKind::Negacyclic ? ring.q - 1 : 1};
  // x^2m - Z^e splits into x^m - Z^(e/2) and x^m + Z^(e/2), and Z^(order/2) is -1.
  int64_t half = ring.rootOrder(basis.levels) / 2;
  std::vector<int64_t> exponents{ring.kind == RingKind::Negacyclic ? half : 0};
  for (unsigned level = 0; level < levels; ++level) {
    std::vector<int64_t> next;
    for (int64_t exponent : exponents)
      next.insert(next.end(), {exponent / 2, exponent / 2 + half});
    exponents = std::move(next);
  }
  for (int64_t &exponent : exponents)
    exponent = powMod(basis.root, exponent, ring.q);
  return exponents;
}

std::vector<int64_t> leafExponents(const Ring &, Basis) { return {}; }
unsigned leafDegree(const Ring &ring, Basis basis) { return ring.n >> basis.levels; }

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

bool RingExpr::contains(Kind wanted) const {
  return kind == wanted ||
         llvm::any_of(operands, [&](const RingExpr &operand) { return operand.contains(wanted); });
}

bool Kernel::contains(RingExpr::Kind kind) const {
  return llvm::any_of(body, [&](const RingExpr &expr) { return expr.contains(kind); });
}

int64_t companionFactor(const Program &program) {
  const llvm::APInt q(program.word.bits, program.ring.q);
  return static_cast<int64_t>(q.multiplicativeInverse().getZExtValue());
}

namespace {

/// Shows transforms and reducers by name if given the program, and otherwise looks through them.
std::string describe(const RingExpr &expr, const Kernel &kernel, const Program *program,
                     bool bracketSums = false) {
  auto operand = [&](size_t index, bool bracket) {
    return describe(expr.operands[index], kernel, program, bracket);
  };
  switch (expr.kind) {
  case RingExpr::Argument:
    return kernel.arguments[expr.value].name;
  case RingExpr::Apply:
  case RingExpr::Reduce:
    if (!program)
      return operand(0, bracketSums);
    return (expr.kind == RingExpr::Apply ? program->transforms[expr.value].name
                                         : program->routines[expr.value].name) +
           "(" + operand(0, false) + ")";
  case RingExpr::Times:
    return std::to_string(expr.value) + " * " + operand(0, true);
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

std::string describe(const Type &type) {
  return llvm::formatv("levels {0} root {1} in {2} scale {3} order {4}", type.basis.levels,
                       type.basis.root, toString(type.range), type.scale,
                       type.anyOrder ? "any" : "standard");
}

} // namespace

std::string describeFunction(const Kernel &kernel) {
  return describe(kernel.body[0], kernel, nullptr);
}

void print(llvm::raw_ostream &os, const Program &program) {
  os << "module " << program.name << " over " << toString(program.ring) << "\n";
  for (const Routine &routine : program.routines)
    os << toString(routine.kind) << " " << routine.name << (routine.eligible ? "\n" : " unused\n");
  for (const Transform &transform : program.transforms) {
    os << "transform " << transform.name << "\n";
    for (const TransformStep &step : transform.steps)
      if (step.kind == TransformStep::Level)
        os << "  level " << step.level << " " << program.butterflies[step.butterfly].name
           << " gain " << step.gain << "\n";
      else
        os << "  reduce " << program.routines[step.reducer].name << " on "
           << llvm::count(step.selected, true) << " coefficients\n";
  }
  for (const Kernel &kernel : program.kernels) {
    os << "kernel " << kernel.symbol << " = " << describe(kernel.body[0], kernel, &program)
       << (kernel.byHand ? " by hand\n" : "\n");
    for (const Argument &argument : kernel.arguments)
      os << "  " << argument.name << ": " << describe(argument.type) << "\n";
    os << "  out: " << describe(kernel.result) << "\n";
  }
}

} // namespace bfly
