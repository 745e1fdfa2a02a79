// Which choices are worth trying for a kernel, what they change in it, and how they are spelled.

#include "plan/Choices.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bfly {
namespace {

/// About as many instructions as a cache of decoded ones holds.
constexpr size_t unrolledOperations = 800;

/// More than so many blocks of straight code would have to be decoded again on every call.
constexpr size_t mostStraightBlocks = 3;

/// Beyond so many norms, the shared chain is a small part of the work, and the code only grows.
constexpr unsigned mostNormsTogether = 32;

constexpr auto inDoubleWords = static_cast<unsigned>(Summation::InDoubleWords);
constexpr auto inPairs = static_cast<unsigned>(Summation::InPairs);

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
    {"twist-forward", &Choices::twistForward, 1},
    {"twist-inverse", &Choices::twistInverse, 1},
    {"karatsuba", &Choices::karatsuba, Step::maxStraightDegree},
    {"double", &Choices::doubles, inPairs},
    {"invert", &Choices::invertTogether, mostNormsTogether},
    {"plain", &Choices::plain, 1},
};

/// A program that chooses its methods has chosen its butterflies too.
bool mayTwist(const RingExpr &expr, const Kernel &kernel, const Program &program) {
  return expr.transform && !expr.transform->steps.empty() && !kernel.byHand &&
         !program.choosesMethods && hasStandardLevels(*expr.transform, program);
}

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

Choices firstChoices(const Target &target, bool forSize) {
  // A block that fills the registers keeps the most work in flight, even if it spills a little.
  return forSize ? Choices{target.registers / 2, 1} : Choices{target.registers, target.registers};
}

Choices feasible(Choices choices, const Kernel &kernel, Modulus &modulus, const Target &target) {
  const WordType word = modulus.program.word;
  const DoubleWordRow *row = target.doublesOf(word);
  // The reductions of a kernel that is placed by hand are meant for products in words.
  if (!row || kernel.byHand || !kernel.contains(RingExpr::Mul) ||
      modulus.prices(target).eligible(RoutineKind::Narrowing).empty())
    choices.doubles = 0;
  else if (!row->takesPairs)
    choices.doubles = std::min(choices.doubles, inDoubleWords);

  const bool testsForZero =
      llvm::all_of(std::array{WordOp::MaxUnsigned, WordOp::Greater, WordOp::And},
                   [&](WordOp op) { return target.rowFor(op, word); });
  if (!testsForZero || kernel.byHand || !word.signedRange().contains(modulus.program.ring.q - 1))
    choices.invertTogether = 0;
  return choices;
}

std::vector<Knob> knobsFor(const Kernel &kernel, Modulus &modulus, const Target &target,
                           bool forSize) {
  const Program &program = modulus.program;
  bool forward = false, inverse = false;
  unsigned length = program.ring.n, degree = 1;
  kernel.forEachExpr([&](const RingExpr &expr) {
    if (expr.transform)
      length = std::max(length, expr.transform->ring.n);
    // Outside a cyclic ring, twisting going in costs a multiply for every value.
    if (mayTwist(expr, kernel, program))
      (expr.transform->forward ? forward : inverse) |=
          !expr.transform->forward || expr.transform->ring.kind == RingKind::Cyclic;
  });
  const Ring ring = ringOfLength(program.ring, length);
  bool sumsProducts = false;
  kernel.forEachExpr([&](const RingExpr &expr) {
    if (expr.kind == RingExpr::Mul)
      degree = std::max(degree, leafDegree(ring, expr.basis));
    sumsProducts |= expr.kind == RingExpr::Add && expr.operands[1].kind == RingExpr::Mul;
  });

  const unsigned registers = target.registers, vectors = length / target.lanes(program.word);
  std::vector<Knob> knobs;
  const Choices able =
      feasible({.doubles = inPairs, .invertTogether = mostNormsTogether}, kernel, modulus, target);
  const bool hasPairs = able.doubles == inPairs && degree % 2 == 0;
  if (hasPairs)
    knobs.push_back({&Choices::doubles, inPairs});
  // Pairs cost a transform nothing, but a product alone may find its factors apart in memory. And
  // where the target takes pairs, one lone product gains nothing.
  if (hasPairs ? !kernel.contains(RingExpr::Apply) && degree <= Step::maxStraightDegree
               : able.doubles == inDoubleWords ||
                     (able.doubles == inPairs && (degree > 1 || sumsProducts)))
    knobs.push_back({&Choices::doubles, inDoubleWords});
  if (able.invertTogether != 0 && kernel.contains(RingExpr::Inverse))
    knobs.push_back({&Choices::invertTogether, mostNormsTogether / 2});
  if (inverse)
    knobs.push_back({&Choices::twistInverse, 1});
  if (forward)
    knobs.push_back({&Choices::twistForward, 1});
  if (degree % 4 == 0 && degree <= Step::maxStraightDegree)
    knobs.push_back({&Choices::karatsuba, 4});
  if (forSize) {
    knobs.push_back({&Choices::block, registers / 4});
    return knobs;
  }
  const bool transforms = kernel.contains(RingExpr::Apply);
  const size_t total = vectors * kernel.body.size();
  const bool few = total <= mostStraightBlocks * registers;
  if (total > registers && few)
    knobs.push_back({&Choices::unroll, 1});
  // Both shorten the code, and a smaller batch costs less time than a smaller block.
  if (total > registers / 2 && kernel.contains(RingExpr::Mul))
    knobs.push_back({&Choices::batch, registers / 2});
  if (transforms && vectors > registers)
    knobs.push_back({&Choices::block, registers / 2});
  if (transforms && few && (total > registers || kernel.arguments.size() > 1))
    knobs.push_back({&Choices::block, 0});
  return knobs;
}

Kernel adapt(Kernel kernel, const Choices &choices, Modulus &modulus) {
  const int64_t q = modulus.program.ring.q;
  // These are the ranges that the verifier tries when it cannot follow code on narrow ones.
  for (Argument &argument : kernel.arguments)
    if (Interval &range = argument.type.range; choices.plain && range.size() < q) {
      const WordType word = argument.type.word;
      range.hi =
          std::min(range.lo + q - 1, (range.lo < 0 ? word.signedRange() : word.unsignedRange()).hi);
      range.lo = range.hi - q + 1;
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
