// Each operation on constants, with its errors: overflow, a zero divisor, or a missing inverse.

#include "ir/Formula.h"

#include "llvm/ADT/STLExtras.h"

using llvm::Expected;
using llvm::SMLoc;

namespace bfly {
namespace {

/// Every value stays below this in magnitude, so that sums and doublings cannot wrap.
constexpr Integer limit = Integer{1} << 125;

llvm::Error tooLarge(SMLoc loc) {
  return errorAt(loc, "this constant is beyond the limit of 2^125",
                 "for a power modulo m, write pow(base, exponent, m)");
}

Integer floorDivide(Integer a, Integer b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
Integer remainder(Integer a, Integer b) { return a - floorDivide(a, b) * b; }

Expected<Integer> multiply(Integer a, Integer b, SMLoc loc) {
  Integer product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product >= limit || product <= -limit)
    return tooLarge(loc);
  return product;
}

Expected<Integer> power(Integer base, Integer exponent, std::optional<Integer> modulus, SMLoc loc) {
  if (exponent < 0)
    return errorAt(loc, "the exponent " + toString(exponent) + " is negative",
                   "for an inverse modulo m, write inverse(x, m)");
  auto reduced = [&](Integer x) { return modulus ? remainder(x, *modulus) : x; };
  Integer result = reduced(1);
  for (; exponent != 0; exponent >>= 1) {
    base = reduced(base);
    if (exponent & 1) {
      BFLY_TRY(result, multiply(result, base, loc));
      result = reduced(result);
    }
    if (exponent > 1) {
      BFLY_TRY(base, multiply(base, base, loc));
    }
  }
  return result;
}

Expected<Integer> inverse(Integer x, Integer modulus, SMLoc loc) {
  Integer a = modulus, b = remainder(x, modulus), s = 0, t = 1;
  while (b != 0) {
    Integer quotient = a / b;
    a = std::exchange(b, a - quotient * b);
    s = std::exchange(t, s - quotient * t);
  }
  if (a != 1)
    return errorAt(loc, toString(x) + " has no inverse modulo " + toString(modulus));
  return remainder(s, modulus);
}

llvm::Error checkOperands(ConstOp op, llvm::ArrayRef<Integer> x, SMLoc loc) {
  using enum ConstOp;
  if (llvm::is_contained({DivExact, DivFloor, DivCeil, DivRound}, op) && x[1] == 0)
    return errorAt(loc, "division by zero");
  if (llvm::is_contained({Mod, Centre, Inverse, PowerMod}, op) && x.back() <= 0)
    return errorAt(loc, "the modulus " + toString(x.back()) + " is not positive");
  if (op == DivExact && x[0] % x[1] != 0)
    return errorAt(loc, toString(x[1]) + " does not divide " + toString(x[0]),
                   "say how to round: floor(a / b), ceil(a / b) or round(a / b)");
  if (op == BitReverse && (x[0] < 0 || x[1] < 0 || x[1] > 64))
    return errorAt(loc, "bitrev takes a number from 0 up, and 0 to 64 bits");
  if (op == Log2 && x[0] <= 0)
    return errorAt(loc, toString(x[0]) + " has no logarithm");
  return llvm::Error::success();
}

Expected<Integer> compute(ConstOp op, llvm::ArrayRef<Integer> x, SMLoc loc) {
  BFLY_CHECK(checkOperands(op, x, loc));
  Integer a = x.front(), b = x.back();
  switch (op) {
  case ConstOp::Add:
  case ConstOp::Sub: {
    Integer sum = op == ConstOp::Add ? a + b : a - b;
    if (sum >= limit || sum <= -limit)
      return tooLarge(loc);
    return sum;
  }
  case ConstOp::Mul:
    return multiply(a, b, loc);
  case ConstOp::DivExact:
  case ConstOp::DivFloor:
    return floorDivide(a, b);
  case ConstOp::DivCeil:
    return -floorDivide(-a, b);
  case ConstOp::DivRound:
    return floorDivide(2 * a + b, 2 * b);
  case ConstOp::Mod:
    return remainder(a, b);
  case ConstOp::Power:
    return power(a, b, std::nullopt, loc);
  case ConstOp::PowerMod:
    return power(a, x[1], b, loc);
  case ConstOp::Less:
    return a < b;
  case ConstOp::LessEqual:
    return a <= b;
  case ConstOp::Equal:
    return a == b;
  case ConstOp::NotEqual:
    return a != b;
  case ConstOp::And:
    return a != 0 && b != 0;
  case ConstOp::Or:
    return a != 0 || b != 0;
  case ConstOp::Min:
    return std::min(a, b);
  case ConstOp::Max:
    return std::max(a, b);
  case ConstOp::Abs:
    return a < 0 ? -a : a;
  case ConstOp::Log2: {
    int bits = 0;
    while (a >>= 1)
      ++bits;
    return bits;
  }
  case ConstOp::Gcd:
    while (b != 0)
      a = std::exchange(b, a % b);
    return a < 0 ? -a : a;
  case ConstOp::Centre:
    return remainder(a + b / 2, b) - b / 2;
  case ConstOp::Inverse:
    return inverse(a, b, loc);
  case ConstOp::BitReverse: {
    Integer reversed = a >> b << b;
    for (int bit = 0; bit < b; ++bit)
      reversed |= (a >> bit & 1) << (b - 1 - bit);
    return reversed;
  }
  case ConstOp::Literal:
  case ConstOp::Unknown:
    break;
  }
  llvm_unreachable("leaves have no operands");
}

} // namespace

std::string toString(Integer value) {
  if (value < 0)
    return "-" + toString(-value);
  return (value < 10 ? "" : toString(value / 10)) + static_cast<char>('0' + value % 10);
}

Formula::Id Formula::push(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

Formula::Id Formula::literal(Integer value) { return push({ConstOp::Literal, value, {}, {}}); }
Formula::Id Formula::unknown(unsigned position) {
  return push({ConstOp::Unknown, position, {}, {}});
}

std::optional<Integer> Formula::known(Id node) const {
  return nodes[node].op == ConstOp::Literal ? std::optional(nodes[node].value) : std::nullopt;
}

Expected<Formula::Id> Formula::apply(ConstOp op, llvm::ArrayRef<Id> operands, SMLoc loc) {
  // A condition on q alone can rule a routine out, whatever it asks of the constant.
  if (op == ConstOp::And && (known(operands[0]) == 0 || known(operands[1]) == 0))
    return literal(0);
  llvm::SmallVector<Integer, 3> values;
  for (Id operand : operands) {
    if (!known(operand))
      return push({op, 0, llvm::SmallVector<Id, 3>(operands), loc});
    values.push_back(*known(operand));
  }
  BFLY_TRY(Integer value, compute(op, values, loc));
  return literal(value);
}

Expected<std::vector<Formula::Id>> Formula::splice(const Formula &other, Id argument) {
  std::vector<Id> moved;
  for (const Node &node : other.nodes) {
    if (node.operands.empty()) {
      moved.push_back(node.op == ConstOp::Unknown ? argument : literal(node.value));
      continue;
    }
    llvm::SmallVector<Id, 3> operands;
    for (Id operand : node.operands)
      operands.push_back(moved[operand]);
    BFLY_TRY(moved.emplace_back(), apply(node.op, operands, node.loc));
  }
  return moved;
}

Expected<std::vector<Integer>> Formula::evaluate(llvm::ArrayRef<Integer> unknowns,
                                                 size_t count) const {
  std::vector<Integer> values(std::min(count, nodes.size()));
  for (auto [value, node] : llvm::zip(values, nodes)) {
    if (node.operands.empty()) {
      value = node.op == ConstOp::Unknown ? unknowns[node.value] : node.value;
      continue;
    }
    llvm::SmallVector<Integer, 3> operands;
    for (Id operand : node.operands)
      operands.push_back(values[operand]);
    BFLY_TRY(value, compute(node.op, operands, node.loc));
  }
  return values;
}

std::optional<std::pair<Integer, Integer>> Formula::bounds(Id node) const {
  const ConstOp op = nodes[node].op;
  if (op != ConstOp::Mod && op != ConstOp::Centre)
    return std::nullopt;
  const Integer modulus = known(nodes[node].operands[1]).value_or(0);
  const Integer least = op == ConstOp::Mod ? 0 : -modulus / 2;
  return modulus > 0 ? std::optional(std::pair(least, least + modulus - 1)) : std::nullopt;
}

} // namespace bfly
