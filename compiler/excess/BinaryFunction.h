// What a product, an adder or a subtractor computes, found by algebra.

#pragma once

#include "excess/Proof.h"

namespace bfly {

class BinaryFunction {
public:
  /// Fails unless the routine is proved congruent to its operation, and within the range that it
  /// claims. The error has an input that shows the fault, if one can be found.
  static llvm::Expected<BinaryFunction> derive(Instance instance, int64_t q);

  Interval domain(unsigned operand) const { return instance.domains[operand]; }
  /// A product is congruent to this times a b.
  int64_t factor() const { return proof.factor; }
  const Instance &code() const { return instance; }
  bool isEnumerated() const { return proof.means != Proof::ByAlgebra; }
  /// For a plain sum or difference with a constant added, that constant.
  std::optional<int64_t> offset() const { return added; }

  int64_t operator()(int64_t a, int64_t b) const {
    return instance.word.read(evaluate(instance, a, b), proof.least);
  }
  /// Bounds the results for inputs within the domains.
  Interval image(Interval a, Interval b) const { return proof.image(a, b); }

private:
  BinaryFunction(Instance instance, Proof proof)
      : instance(std::move(instance)), proof(std::move(proof)) {}

  Instance instance;
  Proof proof;
  std::optional<int64_t> added;
};

} // namespace bfly
