// What a routine does, once that is proved: the factor that it leaves mod q, and the range of its
// results for any ranges of its inputs. The rest of the compiler knows a routine only by this.

#pragma once

#include "arith/Enumeration.h"
#include "arith/Proof.h"

namespace bfly {

class Summary {
public:
  /// Fails unless each result is congruent to what the routine's kind requires, and lies in the
  /// range that it claims. The error has an input that shows the fault, if one can be found.
  static llvm::Expected<Summary> derive(Instance instance, int64_t q);

  const Instance &instance() const { return code; }
  Interval domain(unsigned input = 0) const { return code.domains[input]; }
  /// A result is congruent to this times the input, or times the product or the sum of the inputs.
  int64_t factor() const { return proof.factor; }
  /// For a plain sum or difference with a constant added, that constant.
  std::optional<int64_t> offset() const { return proof.offset; }

  /// Whether every input was tried, so that its ranges are exact.
  bool isEnumerated() const { return enumeration || proof.means != Proof::ByAlgebra; }
  /// Whether the verifier can repeat the proof, which it cannot if that took a sweep.
  bool suitsTheVerifier() const { return proof.means != Proof::BySweep; }

  /// Runs the routine.
  template <typename... Values> int64_t operator()(Values... inputs) const {
    return code.routine->resultType().read(evaluate(code, {int64_t{inputs}...}), proof.least);
  }

  /// Bounds the results, given a range within each input's domain.
  Interval image(llvm::ArrayRef<Interval> inputs) const {
    return enumeration ? enumeration->image(code, inputs[0]) : proof.image(inputs);
  }
  Interval image(Interval only) const { return image(llvm::ArrayRef(only)); }

  /// The results over the whole domain. For a reducer they are exact, which may take seconds.
  Interval results(int64_t q) const;

  /// For a routine of one word, pairs of a result and its input: for every input in 16-bit words,
  /// and otherwise for a sample.
  std::vector<std::pair<int64_t, int64_t>> survey(Interval inputs, int64_t q) const;

private:
  explicit Summary(Instance instance) : code(std::move(instance)) {}
  bool enumerate(int64_t q);

  Instance code;
  /// It has no cases where there is an enumeration.
  Proof proof;
  std::optional<Enumeration> enumeration;
};

} // namespace bfly
