// What a routine of one word computes, found by running it on every input.
//
// Intervals taken an operation at a time say nothing about a reducer, whose two terms nearly
// cancel. There are only 65,536 words, so trying them all is both exact and quick.

#pragma once

#include "ir/Routine.h"

#include <map>

namespace bfly {

class UnaryFunction {
public:
  /// Fails, with the input that shows it, unless each result is congruent to `factor` times the
  /// input and lies in the range that the routine claims.
  static llvm::Expected<UnaryFunction> derive(Instance instance, int64_t factor, int64_t q);

  Interval domain() const { return instance.domains[0]; }
  int64_t factor() const { return congruence; }
  const Instance &code() const { return instance; }

  int64_t operator()(int64_t x) const { return least + Word(evaluate(instance, x) - least); }
  /// The least and greatest result, exactly, for inputs within the domain.
  Interval image(Interval inputs) const;
  /// The result for each input, less the least that a result could be.
  std::vector<Word> tabulate(Interval inputs) const;

private:
  /// A result more extreme than any for an input nearer to 0.
  struct Record {
    Word distance;
    Word value;
  };
  struct Records {
    std::vector<Record> lows;
    std::vector<Record> highs;
  };

  UnaryFunction(Instance instance, int64_t factor)
      : instance(std::move(instance)), congruence(factor) {}
  static Records findRecords(const Word *results, size_t count);
  llvm::Error chooseSignedness(std::vector<Word> &results, int64_t q);
  llvm::Error checkClaim(llvm::ArrayRef<Word> results) const;
  std::string describeCall(int64_t x) const;

  Instance instance;
  int64_t congruence;
  /// The least word, as its results are read: -2^15 or 0.
  int64_t least = 0;
  /// Nearly every range holds 0, and then its image is found among a few hundred records.
  Records upward;
  Records downward;
  mutable std::map<Interval, Interval> otherImages;
};

} // namespace bfly
