// What a reducer or a multiplier computes: by enumeration in 16-bit words, and by algebra in 32.

#pragma once

#include "excess/Enumeration.h"
#include "excess/Proof.h"

namespace bfly {

class UnaryFunction {
public:
  /// Fails, with the input that shows it, unless each result is congruent to what the routine's
  /// kind requires and lies in the range that it claims.
  static llvm::Expected<UnaryFunction> derive(Instance instance, int64_t q);

  Interval domain() const { return instance.domains[0]; }
  int64_t factor() const { return proof.factor; }
  const Instance &code() const { return instance; }
  bool isEnumerated() const { return enumeration || proof.means != Proof::ByAlgebra; }
  bool suitsTheVerifier() const { return proof.means != Proof::BySweep; }

  int64_t operator()(int64_t x) const {
    return instance.word.read(evaluate(instance, x), proof.least);
  }
  /// Bounds the results for inputs within the domain, and in 16-bit words exactly.
  Interval image(Interval inputs) const {
    return enumeration ? enumeration->image(instance, inputs) : proof.image(inputs);
  }
  /// The results over the whole domain. For a reducer they are exact, which may take seconds.
  Interval results(int64_t q) const;
  /// Pairs of a result and its input: for every input in 16-bit words, and otherwise for a sample.
  std::vector<std::pair<int64_t, int64_t>> survey(Interval inputs, int64_t q) const;

private:
  explicit UnaryFunction(Instance instance) : instance(std::move(instance)) {}
  bool enumerate(int64_t q);

  Instance instance;
  /// It has no cases where there is an enumeration.
  Proof proof;
  std::optional<Enumeration> enumeration;
};

} // namespace bfly
