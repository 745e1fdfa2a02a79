// What a product, an adder or a subtractor computes, found by algebra.

#pragma once

#include "excess/Algebra.h"

namespace bfly {

class BinaryFunction {
public:
  /// Fails unless the routine is proved congruent to its operation, and within the range that it
  /// claims. The error has an input that shows the fault, if one can be found.
  static llvm::Expected<BinaryFunction> derive(Instance instance, WordType word, int64_t q);

  Interval domain(unsigned operand) const { return instance.domains[operand]; }
  /// A product is congruent to this times a b.
  int64_t factor() const { return congruence; }

  int64_t operator()(int64_t a, int64_t b) const {
    return word.read(evaluate(instance, a, b), least);
  }
  /// Bounds the results for inputs within the domains.
  Interval image(Interval a, Interval b) const;

private:
  BinaryFunction(Instance instance, WordType word, int64_t q)
      : instance(std::move(instance)), word(word), q(q) {}
  bool prove();
  int64_t expected(int64_t a, int64_t b) const;
  llvm::Error refute();

  Instance instance;
  WordType word;
  int64_t q;
  int64_t least = 0;
  int64_t congruence = 1;
  std::vector<AlgebraicCase> cases;
};

} // namespace bfly
