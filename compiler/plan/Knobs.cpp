// Looks at what a kernel has, and how large it is, to leave out choices that could not help it.

#include "plan/Knobs.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// More than so many blocks of straight code would have to be decoded again on every call.
constexpr size_t mostStraightBlocks = 3;

/// The greatest degree of the leaves that are operands of some kind of expression, or 0.
unsigned degreeOf(RingExpr::Kind kind, const Kernel &kernel, const Ring &ring) {
  unsigned degree = 0;
  kernel.forEachExpr([&](const RingExpr &expr) {
    if (expr.kind == kind)
      degree = std::max(degree, leafDegree(ring, expr.basis));
  });
  return degree;
}

/// `ring` is the one that the kernel multiplies in, and `able` the most that is feasible.
std::vector<Knob> summationKnobs(const Kernel &kernel, const Ring &ring, unsigned able) {
  const unsigned degree = degreeOf(RingExpr::Mul, kernel, ring);
  bool hasSums = degree > 1 || degreeOf(RingExpr::Inverse, kernel, ring) == 4;
  bool hasFixedOrder = false;
  kernel.forEachExpr([&](const RingExpr &expr) {
    for (const RingExpr &factor : expr.operands)
      hasFixedOrder |= expr.kind == RingExpr::Mul && factor.kind == RingExpr::Argument &&
                       !kernel.arguments[factor.argument].type.order.empty();
    hasSums |= expr.kind == RingExpr::Add && expr.operands[1].kind == RingExpr::Mul;
  });
  // Where one instruction takes two products, a lone product gains nothing.
  if (able == 0 || (able == Choices::inPairs && !hasSums))
    return {};
  const Knob apart{&Choices::doubles, Choices::inDoubleWords},
      paired{&Choices::doubles, Choices::inPairs};
  if (able != Choices::inPairs || degree == 0 || degree % 2 != 0)
    return {apart};
  // Pairs cost a transform nothing, and the standard order has them. Another may hold them apart.
  if (!hasFixedOrder || degree > Step::maxStraightDegree)
    return {paired};
  return {paired, apart};
}

std::vector<Knob> blockingKnobs(const Kernel &kernel, unsigned vectors, unsigned registers) {
  std::vector<Knob> knobs;
  const bool transforms = kernel.contains(RingExpr::Apply);
  const size_t total = vectors * kernel.body.size();
  // A loop over whole transforms gains little from unrolling, and would crowd its callers' code out
  // of the processor's caches.
  const bool few =
      total <= mostStraightBlocks * registers && !(transforms && kernel.body.size() > 1);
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

} // namespace

std::vector<Knob> knobsFor(const Kernel &kernel, Modulus &modulus, const Target &target,
                           bool forSize) {
  if (target.isScalar())
    return {};
  const Program &program = modulus.program;
  bool forward = false, inverse = false;
  unsigned length = program.ring.n;
  kernel.forEachExpr([&](const RingExpr &expr) {
    if (expr.transform)
      length = std::max(length, expr.transform->ring.n);
    // Outside a cyclic ring, twisting going in costs a multiply for every value.
    if (mayTwist(expr, kernel, program))
      (expr.transform->forward ? forward : inverse) |=
          !expr.transform->forward || expr.transform->ring.kind == RingKind::Cyclic;
  });
  const Ring ring = ringOfLength(program.ring, length);
  const unsigned degree = degreeOf(RingExpr::Mul, kernel, ring);
  const Choices able =
      feasible({.doubles = Choices::inPairs, .invertTogether = Choices::mostNormsTogether}, kernel,
               modulus, target);

  std::vector<Knob> knobs;
  if (able.invertTogether != 0 && kernel.contains(RingExpr::Inverse))
    knobs.push_back({&Choices::invertTogether, Choices::mostNormsTogether / 2});
  llvm::append_range(knobs, summationKnobs(kernel, ring, able.doubles));
  if (kernel.results.size() == 1 && kernel.body.size() > 1 && kernel.contains(RingExpr::Mul))
    knobs.push_back({&Choices::rounds, 1});
  if (inverse)
    knobs.push_back({&Choices::twistInverse, 1});
  if (forward)
    knobs.push_back({&Choices::twistForward, 1});
  if (degree > 0 && degree % 4 == 0 && degree <= Step::maxStraightDegree)
    knobs.push_back({&Choices::karatsuba, 4});
  if (forSize)
    knobs.push_back({&Choices::block, target.registers / 4});
  else
    llvm::append_range(
        knobs, blockingKnobs(kernel, length / target.lanes(program.word), target.registers));
  // If double words are ahead, words get a turn with the same layout.
  knobs.push_back({&Choices::doubles, 0});
  return knobs;
}

} // namespace bfly
