// The rule of the Chinese remainder theorem: from congruences mod other primes to an equation over
// the integers, which then holds mod q too.
//
// Let F be an expression over the words of buffers, read as integer polynomials, and suppose
// F = S mod P. At the start S is 0 and P is 1. If a phase mod p gives t = (F - S) / P mod p, with P
// a unit mod p, then F = S + P t mod P p. Once the ranges keep |F| + |S + P t| below P p, the two
// sides are equal, and so t is (F - S) / P exactly.

#pragma once

#include "verify/Contract.h"
#include "verify/Integer.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace bfly::verify {

/// The words that one phase wrote, or that one input holds.
struct Contents {
  /// Different contents have different numbers.
  unsigned number = 0;
  Range range;
};

class Lifter {
public:
  explicit Lifter(Ring ring) : weight(ring.productWeight()) {}

  /// Takes note of a phase whose contract holds. If its output is now known over the integers to
  /// be its function over P, gives that P. Otherwise says what is missing.
  llvm::Expected<int64_t> lift(const Contract &phase, llvm::ArrayRef<Contents> inputs,
                               Contents output);

private:
  /// A polynomial over the integers. Equal trees are the same node.
  struct Node {
    Formula::Kind kind;
    /// The operands. For words of a buffer, the number of its contents and of the polynomial.
    unsigned x = 0;
    unsigned y = 0;
    int64_t factor = 1;
    std::vector<unsigned> order{};

    auto operator<=>(const Node &) const = default;
  };

  unsigned intern(Node node, Integer magnitude);
  unsigned wordsOf(const Argument &argument, Contents contents, unsigned index);
  unsigned combine(Formula::Kind kind, unsigned x, unsigned y, int64_t factor = 1);

  Integer weight;
  std::map<Node, unsigned> numbers;
  std::vector<const Node *> nodes;
  /// For each node, a bound on its coefficients.
  std::vector<Integer> magnitudes;
  /// The P for each node F - S that is known to be 0 mod P.
  std::map<unsigned, Integer> moduli;
};

} // namespace bfly::verify
