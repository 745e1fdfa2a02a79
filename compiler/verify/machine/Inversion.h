// What a proof about inverses needs beyond polynomials of low degree.
//
// B^(q - 2) is the inverse of B, or 0 where B is. It counts as a new variable, of which one thing
// is known: (c B)^(q - 2) is that variable over c. So polynomials are sorted into classes of
// multiples of each other, and the code and the definition draw on the same variable for a class.
// An identity that holds for all values of these variables holds for the true ones.

#pragma once

#include "verify/machine/Vector.h"
#include "verify/spec/Points.h"

#include <map>
#include <set>

namespace bfly::verify {

class Inversion {
public:
  Inversion(Field field, Degrees degrees, Random &random)
      : field(field), degrees(degrees), random(random) {}

  /// The inverse of a norm of the definition, which is also noted as one that the flag must test.
  Samples invertNorm(const Samples &norm);

  /// The values of a product of powers as an inverse, if it is one that the function could need.
  std::optional<Samples> asInverse(const Power &power);

  /// The same, for a power of one guarded base that is then cleared where `tested` is 0. That is an
  /// inverse if the base guards just that polynomial.
  std::optional<Samples> asClearedInverse(const Power &power, const Base &tested);

  bool nests() const { return degrees.nestsInverses; }

  /// A number for the set of polynomials that a word tests for 0, if the word is such a test.
  /// The points are those of a congruent word.
  std::optional<int64_t> testOf(const Fact &fact, llvm::ArrayRef<Residue> points);
  /// The union of two such sets, which the unsigned minimum of the words tests.
  int64_t join(int64_t x, int64_t y);
  /// Whether the set holds a multiple of each norm and nothing else, apart from nonzero constants.
  bool testsTheNorms(int64_t test) const;

  /// If so, there were more polynomials than the error bound or memory allows, and nothing is
  /// proved.
  bool isExhausted() const { return uses >> comparedBits != 0 || storedValues >= maxStoredValues; }

private:
  /// 256 MB.
  static constexpr uint64_t maxStoredValues = 1 << 26;

  /// A class, or with no `members` the union of the earlier sets x and y.
  struct Set {
    const Samples *members = nullptr;
    int64_t x = 0;
    int64_t y = 0;
  };

  /// The set that holds just the class of the values.
  int64_t classify(llvm::ArrayRef<Residue> values);
  Samples invert(const Samples &values);
  Samples multipleOfInverse(Residue coefficient, const Samples &values);

  Field field;
  Degrees degrees;
  Random &random;
  uint64_t uses = 0;
  uint64_t storedValues = 0;
  /// Each class by the member whose first nonzero value is 1.
  std::map<Samples, int64_t> classes;
  std::map<int64_t, Samples> variables;
  std::vector<Set> sets;
  std::set<int64_t> norms;
};

} // namespace bfly::verify
