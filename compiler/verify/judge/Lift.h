// The rule of the Chinese remainder theorem: from congruences mod other primes to an equation over
// the integers, which then holds mod q too.
//
// Let F be an expression over the words of buffers, read as integer polynomials, and suppose
// F = S mod P. At the start S is 0 and P is 1. If a phase mod p gives t = (F - S) / P mod p, with P
// a unit mod p, then F = S + P t mod P p. Once the ranges keep |F| + |S + P t| below P p, the two
// sides are equal, and so t is (F - S) / P exactly.

#pragma once

#include "verify/spec/Contract.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DynamicAPInt.h"

#include <map>

namespace bfly::verify {

/// As long as it needs to be, so nothing overflows.
using Integer = llvm::DynamicAPInt;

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
    /// As in a Formula.
    unsigned x = 0;
    unsigned y = 0;
    int64_t factor = 1;
    /// For an input: the number of its contents, which polynomial it is, and the order of its
    /// words.
    unsigned contents = 0;
    unsigned element = 0;
    std::vector<unsigned> order{};

    auto operator<=>(const Node &) const = default;
  };

  unsigned intern(Node node, const Integer &magnitude);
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
