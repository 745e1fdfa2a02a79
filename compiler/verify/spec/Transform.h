// Takes an element from its coefficients to the standard order of a basis, and back.

#pragma once

#include "verify/spec/Ring.h"

namespace bfly::verify {

class Transform {
public:
  Transform(const Basis &basis, Ring ring, Field field)
      : ring(ring), field(field), constants(basis.constants(ring, field)) {}

  // Both take n values, at any number of points.
  Samples split(Samples values) const;
  Samples join(Samples values) const;

  /// The terms whose sum is x^d in a leaf.
  std::vector<RingTerm> tailOf(unsigned leaf) const;

private:
  Ring ring;
  Field field;
  std::vector<std::vector<Residue>> constants;
};

} // namespace bfly::verify
