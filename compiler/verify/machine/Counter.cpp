// Integer arithmetic on known values, with the promises whose breach would make it poison.

#include "verify/machine/Counter.h"

#include "llvm/ADT/APInt.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace bfly::verify {
namespace {

/// The end of a region counts as inside it.
bool isInside(Scalar pointer, const Program &program) {
  return pointer.value <= program.regions[pointer.region].bytes();
}

std::optional<Scalar> offset(const Step &step, Scalar base, Scalar index, const Program &program) {
  int64_t distance = 0;
  const bool wraps =
      MulOverflow<int64_t>(SignExtend64(index.value, step.operandBits), step.stride, distance);
  const Scalar result{base.value + distance, base.region};
  if ((step.promises & InBounds) &&
      (wraps || !isInside(base, program) || !isInside(result, program)))
    return std::nullopt;
  if ((step.promises & NoUnsignedWrap) && distance < 0)
    return std::nullopt;
  return result;
}

APInt apply(ScalarOp op, const APInt &x, const APInt &y, unsigned bits) {
  switch (op) {
  case ScalarOp::Add:
    return x + y;
  case ScalarOp::Sub:
    return x - y;
  case ScalarOp::Mul:
    return x * y;
  case ScalarOp::And:
    return x & y;
  case ScalarOp::Or:
    return x | y;
  case ScalarOp::Xor:
    return x ^ y;
  case ScalarOp::Shl:
    return x.shl(y);
  case ScalarOp::ShrU:
    return x.lshr(y);
  case ScalarOp::ShrS:
    return x.ashr(y);
  case ScalarOp::Resize:
    return x.zextOrTrunc(bits);
  case ScalarOp::SignExtend:
    return x.sext(bits);
  case ScalarOp::Equal:
    return {1, x == y};
  case ScalarOp::Unequal:
    return {1, x != y};
  case ScalarOp::LessS:
    return {1, x.slt(y)};
  case ScalarOp::LessU:
    return {1, x.ult(y)};
  case ScalarOp::AtMostS:
    return {1, x.sle(y)};
  case ScalarOp::AtMostU:
    return {1, x.ule(y)};
  }
  llvm_unreachable("unknown operation");
}

bool keepsPromises(const Step &step, const APInt &x, const APInt &y, const APInt &result) {
  // No operation on 64 bits wraps in 128, so there the result is the true one.
  constexpr unsigned wide = 128;
  if ((step.promises & NoSignedWrap) &&
      apply(step.scalarOp, x.sext(wide), y.sext(wide), wide) != result.sext(wide))
    return false;
  if ((step.promises & NoUnsignedWrap) &&
      apply(step.scalarOp, x.zext(wide), y.zext(wide), wide) != result.zext(wide))
    return false;
  if ((step.promises & NonNegative) && x.isNegative())
    return false;
  if (step.promises & Exact)
    return step.scalarOp == ScalarOp::Or ? !x.intersects(y) : result.shl(y) == x;
  return true;
}

} // namespace

std::optional<Scalar> evaluate(const Step &step, Scalar x, Scalar y, const Program &program) {
  if (step.kind == Step::Offset)
    return offset(step, x, y, program);

  const ScalarOp op = step.scalarOp;
  if (x.region != y.region)
    return std::nullopt;
  // Offsets order addresses only inside a region, where they cannot wrap, and only as unsigned.
  if (x.region != Scalar::noRegion && op != ScalarOp::Equal && op != ScalarOp::Unequal &&
      (op == ScalarOp::LessS || op == ScalarOp::AtMostS || !isInside(x, program) ||
       !isInside(y, program)))
    return std::nullopt;
  if ((op == ScalarOp::Shl || op == ScalarOp::ShrU || op == ScalarOp::ShrS) &&
      y.value >= step.operandBits)
    return std::nullopt;

  const APInt left(step.operandBits, x.value);
  const APInt right(step.operandBits, y.value);
  const APInt result = apply(op, left, right, step.resultBits);
  if (!keepsPromises(step, left, right, result))
    return std::nullopt;
  return Scalar{result.getZExtValue()};
}

bool overruns(const Program &program, uint64_t budget) {
  std::vector<Scalar> scalars = program.scalars;
  for (uint32_t next = 0; budget != 0; --budget) {
    const Step &step = program.steps[next++];
    if (step.kind == Step::Count || step.kind == Step::Offset) {
      const std::optional<Scalar> result =
          evaluate(step, scalars[step.x], scalars[step.y], program);
      if (!result)
        return false;
      scalars[step.result] = *result;
    } else if (step.kind == Step::Choose) {
      scalars[step.result] = scalars[scalars[step.condition].value != 0 ? step.x : step.y];
    } else if (step.kind == Step::Branch) {
      const Edge &edge = program.edges[step.edgeFor(scalars[step.condition])];
      moveAll(edge.scalars, scalars);
      next = edge.target;
    } else if (step.kind == Step::Reveal || step.kind == Step::Return ||
               step.kind == Step::ReturnIsZero ||
               ((step.kind == Step::Load || step.kind == Step::Store) &&
                !isInside(scalars[step.x], program))) {
      return false;
    }
  }
  return true;
}

} // namespace bfly::verify
