// The ring polynomial, and the ways in which it splits mod q.

#pragma once

#include "verify/spec/Field.h"

#include <string>
#include <vector>

namespace bfly::verify {

/// coefficient * x^power.
struct RingTerm {
  int64_t coefficient;
  unsigned power;
};

struct Ring {
  enum Kind { Negacyclic, Cyclic, Trinomial, Prime };
  Kind kind = Negacyclic;
  unsigned n = 0;

  /// The terms of lower degree whose sum is x^n.
  std::vector<RingTerm> tail() const;
  /// Over the integers, no coefficient of a product exceeds this times the largest magnitudes of
  /// the factors' coefficients.
  int64_t productWeight() const;
  /// The radix of each level that q allows, in order.
  std::vector<unsigned> radices(Field field) const;
  std::string text() const;

  bool operator==(const Ring &) const = default;
};

/// The first levels of a ring. With none, the values are the coefficients.
struct Basis {
  std::vector<unsigned> radices;
  Residue root = 1;

  unsigned blocks() const;
  /// The order that the root must have.
  unsigned rootOrder(Ring ring) const;
  /// For each level, the w of each block that it makes, which is taken mod x^d - w.
  std::vector<std::vector<Residue>> constants(Ring ring, Field field) const;
};

} // namespace bfly::verify
