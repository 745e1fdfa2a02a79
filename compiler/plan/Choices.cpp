// What the choices change in a kernel and its layout, and how they are spelled.

#include "plan/Choices.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bfly {
namespace {

/// About as many instructions as a cache of decoded ones holds.
constexpr size_t unrolledOperations = 800;

/// How a strategy spells one choice, and its greatest value.
struct Field {
  llvm::StringLiteral name;
  unsigned Choices::*member;
  unsigned most;
};

constexpr Field fields[] = {
    {"block", &Choices::block, 64},
    {"batch", &Choices::batch, 64},
    {"unroll", &Choices::unroll, 1},
    {"rounds", &Choices::rounds, 1},
    {"twist-forward", &Choices::twistForward, 1},
    {"twist-inverse", &Choices::twistInverse, 1},
    {"karatsuba", &Choices::karatsuba, Step::maxStraightDegree},
    {"double", &Choices::doubles, Choices::inPairs},
    {"invert", &Choices::invertTogether, Choices::mostNormsTogether},
    {"plain", &Choices::plain, 1},
};

void twist(RingExpr &expr, const Kernel &kernel, const Choices &choices, Modulus &modulus) {
  for (RingExpr &operand : expr.operands)
    twist(operand, kernel, choices, modulus);
  if (!mayTwist(expr, kernel, modulus.program))
    return;
  const Transform &old = *expr.transform;
  if (old.forward ? choices.twistForward : choices.twistInverse)
    expr.transform = modulus.transform(old.ring, old.forward ? old.to : old.from, old.forward, true,
                                       old.name, old.steps[0].loc);
}

} // namespace

LayoutOptions Choices::layoutOptions() const {
  auto orAny = [](unsigned value) { return value == 0 ? UINT_MAX : value; };
  return {{orAny(block), std::max(batch, 1U), block == 0 ? SIZE_MAX : unroll * unrolledOperations},
          orAny(karatsuba),
          1,
          std::max(invertTogether, 1U)};
}

bool mayTwist(const RingExpr &expr, const Kernel &kernel, const Program &program) {
  return expr.transform && !expr.transform->steps.empty() && !kernel.byHand &&
         !program.choosesMethods && hasStandardLevels(*expr.transform, program);
}

Choices firstChoices(const Target &target, bool forSize) {
  if (target.isScalar())
    return {.block = 1, .batch = 1, .rounds = 1};
  // A block that fills the registers keeps the most work in flight, even if it spills a little.
  return forSize ? Choices{target.registers / 2, 1} : Choices{target.registers, target.registers};
}

Choices feasible(Choices choices, const Kernel &kernel, Modulus &modulus, const Target &target) {
  const WordType word = modulus.program.word;
  const DoubleWordRow *row = target.doublesOf(word);
  const bool multiplies = kernel.contains(RingExpr::Mul) || kernel.contains(RingExpr::Inverse);
  // The reductions of a kernel that is placed by hand are meant for products in words.
  if (!row || kernel.byHand || !multiplies ||
      modulus.prices(target).eligible(RoutineKind::Narrowing).empty())
    choices.doubles = 0;
  else if (!row->takesPairs)
    choices.doubles = std::min(choices.doubles, Choices::inDoubleWords);

  const bool testsForZero =
      llvm::all_of(std::array{WordOp::MaxUnsigned, WordOp::Greater, WordOp::And},
                   [&](WordOp op) { return target.rowFor(op, word); });
  if (!testsForZero || kernel.byHand || !word.signedRange().contains(modulus.program.ring.q - 1))
    choices.invertTogether = 0;
  if (choices.doubles != 0)
    choices.karatsuba = 0;
  return choices;
}

Kernel adapt(Kernel kernel, const Choices &choices, Modulus &modulus) {
  const int64_t q = modulus.program.ring.q;
  // These are the ranges that the verifier tries when it cannot follow code on narrow ones.
  for (Argument &argument : kernel.arguments)
    if (Interval range = argument.type.residues().range; choices.plain && range.size() < q) {
      const WordType word = argument.type.word;
      range.hi =
          std::min(range.lo + q - 1, (range.lo < 0 ? word.signedRange() : word.unsignedRange()).hi);
      range.lo = range.hi - q + 1;
      if (argument.type.compressed || argument.type.packed)
        argument.type.inner = {range, argument.type.scale};
      else
        argument.type.range = range;
    }
  for (RingExpr &expr : kernel.body)
    twist(expr, kernel, choices, modulus);
  return kernel;
}

std::string toString(const Choices &choices) {
  std::vector<std::string> parts;
  for (const Field &field : fields)
    if (choices.*field.member != 0 || field.member == &Choices::block)
      parts.push_back(field.name.str() + "=" + std::to_string(choices.*field.member));
  return llvm::join(parts, ",");
}

std::optional<Choices> parseChoices(llvm::StringRef text) {
  Choices choices;
  for (llvm::StringRef part : llvm::split(text, ',')) {
    auto [name, value] = part.split('=');
    const Field *field =
        llvm::find_if(fields, [key = name](const Field &f) { return f.name == key; });
    if (field == std::end(fields) || value.getAsInteger(10, choices.*field->member) ||
        choices.*field->member > field->most)
      return std::nullopt;
  }
  return choices;
}

} // namespace bfly
