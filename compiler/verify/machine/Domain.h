// Makes symbolic vectors, and derives the facts of each from those it is made of.

#pragma once

#include "verify/machine/Inversion.h"
#include "verify/machine/Values.h"
#include "verify/routine/Cone.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace bfly::verify {

struct Routine;
struct DoubleFact;

class Domain final : public Values {
public:
  /// Polynomials are evaluated at `pointCount` points, a multiple of `pointGranule`. Only the
  /// proof of a kernel that inverts has an inversion.
  Domain(Summariser &summariser, unsigned pointCount, Random &random,
         Inversion *inversion = nullptr)
      : field(summariser.field), pointCount(pointCount), summariser(summariser), random(random),
        inversion(inversion) {}

  /// Up to `maxLanes` words of one range and of degree 1, with `pointCount` values for each.
  VectorRef inputs(Range range, Width width, llvm::ArrayRef<Residue> points);

  VectorRef constants(llvm::ArrayRef<std::optional<Word>> words, Width width) override;
  VectorRef gather(llvm::ArrayRef<Lane> lanes) override;
  VectorRef apply(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) override;
  VectorRef addDoubles(Op op, const VectorRef &x, const VectorRef &y, uint32_t step) override;
  VectorRef multiplyPairs(const VectorRef &x, const VectorRef &y, uint32_t step) override;

  /// The values of a congruent lane at the points.
  llvm::ArrayRef<Residue> pointsOf(const Vector &vector, unsigned lane) const {
    return {&vector.points[lane * pointCount], pointCount};
  }
  /// The set of polynomials that a lane tests for 0, in a kernel that inverts.
  std::optional<int64_t> testOf(const Vector &vector, unsigned lane);

private:
  VectorRef create(unsigned size);
  Residue *pointsFor(Vector &vector, unsigned lane) const;
  void derivePoints(Vector &result, const Routine &routine);
  LaneSet derive(Vector &result, LaneSet lanes);
  void deriveAll(Vector &result);
  void remember(const VectorRef &vector);

  static void finish(Vector &vector);

  // Doubles.cpp
  bool readFrom(Lane word, int64_t base, Range &range, llvm::MutableArrayRef<Residue> points) const;
  std::optional<DoubleFact> productOf(Lane x, Lane y) const;
  std::optional<DoubleFact> doubleAt(Vector &vector, unsigned lane) const;
  VectorRef
  sumOf(Op op, Vector &x, Vector &y, uint32_t step,
        llvm::function_ref<std::optional<DoubleFact>(unsigned term, unsigned lane)> termAt,
        llvm::function_ref<VectorRef()> byHalves);
  VectorRef everyOther(const VectorRef &vector, unsigned first);
  VectorRef addByHalves(Op op, std::array<VectorRef, 2> x, std::array<VectorRef, 2> y,
                        uint32_t step);

  // Powers.cpp
  void startPower(Vector &vector, unsigned lane) const;
  void derivePower(Vector &result, unsigned lane, const Routine &routine, unsigned first);
  void deriveZeroTests(Vector &result);
  void deriveGuard(Vector &result, unsigned lane);
  void deriveClearing(Vector &result, unsigned lane);

  Field field;
  unsigned pointCount;
  Summariser &summariser;
  Random &random;
  Inversion *inversion;
  uint64_t serials = 0;
  /// For each step, the signature and fact of the last result that was open in every lane.
  std::vector<std::pair<uint64_t, Fact>> lastOpen;
  /// A ring of the latest vectors that are to forget their operands.
  std::vector<VectorRef> recent;
  size_t oldest = 0;
};

} // namespace bfly::verify
