// Makes symbolic vectors, and derives the facts of each from those it is made of.

#pragma once

#include "verify/Cone.h"
#include "verify/Vector.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace bfly::verify {

/// This many values fill a vector register.
constexpr unsigned pointGranule = 8;

class Domain {
public:
  /// Polynomials are evaluated at `pointCount` points, a multiple of `pointGranule`. The summariser
  /// is for the same field.
  Domain(Field field, unsigned pointCount, Summariser &summariser)
      : field(field), pointCount(pointCount), summariser(summariser) {}

  // In each of these, the lanes past those given are poison.

  /// Constants, with poison where there is none.
  VectorRef constants(llvm::ArrayRef<std::optional<Word>> words);
  /// Independent words of one range, with `pointCount` values for each.
  VectorRef inputs(Range range, llvm::ArrayRef<Residue> points);
  VectorRef gather(llvm::ArrayRef<Lane> lanes);

  VectorRef apply(Op op, const VectorRef &x, const VectorRef &y, uint32_t step);

  /// The values of a congruent lane at the points.
  llvm::ArrayRef<Residue> pointsOf(const Vector &vector, unsigned lane) const {
    return {&vector.points[lane * pointCount], pointCount};
  }

private:
  VectorRef create();
  Residue *pointsFor(Vector &vector, unsigned lane) const;
  LaneSet derive(Vector &result, LaneSet lanes);
  void deriveAll(Vector &result);
  void remember(const VectorRef &vector);

  Field field;
  unsigned pointCount;
  Summariser &summariser;
  uint64_t serials = 0;
  /// For each step, the signature and fact of the last result that was open in every lane.
  std::vector<std::pair<uint64_t, Fact>> lastOpen;
  /// A ring of the latest vectors that are to forget their operands.
  std::vector<VectorRef> recent;
  size_t oldest = 0;
};

} // namespace bfly::verify
