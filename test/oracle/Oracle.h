// The right answers, from FLINT. There is no butterfly and no twiddle table here: a transform is
// multipoint evaluation, its inverse is interpolation, and a leaf is inverted by Euclid's
// algorithm, so no mistake can be shared with the compiler.

#ifndef BFLY_TEST_ORACLE_ORACLE_H
#define BFLY_TEST_ORACLE_ORACLE_H

#include <cstdint>
#include <memory>
#include <vector>

namespace oracle {

/// x^n + 1, x^n - 1, x^n - x^(n/2) + 1 and x^n - x - 1.
enum Kind { Negacyclic, Cyclic, Trinomial, Prime };

/// Z_q[x] modulo a polynomial of degree n. Only a prime q splits it.
struct Ring {
  int q = 0;
  int n = 0;
  Kind kind = Negacyclic;

  bool operator==(const Ring &) const = default;
};

/// Arguments may hold any integers. Results lie in 0..q-1.
using Values = std::vector<int64_t>;

inline int64_t residue(int64_t value, int64_t q) { return (value % q + q) % q; }

bool isPrime(int number);

/// 1 / value, modulo a number that need not be prime.
int64_t invert(int64_t value, int64_t modulus);

/// Into how many parts each level splits a block, for as many levels as q and n allow.
std::vector<int> radices(const Ring &ring);
inline int maxLevels(const Ring &ring) { return radices(ring).size(); }

/// Every root that splits the ring that many times, smallest first.
std::vector<int> roots(const Ring &ring, int levels);

Values multiply(const Ring &ring, const Values &a, const Values &b);

/// The standard order of docs/contract.md. With no levels, the values are the coefficients.
class Basis {
public:
  Basis(const Ring &ring, int levels, int root);

  int levels() const;
  int root() const;
  int leafDegree() const;
  /// Leaf i is the remainder mod x^d - root^exponents[i]. Empty with no levels.
  const Values &exponents() const;
  /// That power of the root, which is the value of x^d in the leaf.
  int64_t leafConstant(int leaf) const;

  Values evaluate(const Values &coefficients) const;
  Values interpolate(const Values &values) const;

  /// Inverts each leaf of `values`. One that has no inverse becomes 0, and sets `singular`.
  Values invertLeaves(const Values &values, bool &singular) const;

  bool operator==(const Basis &other) const {
    return levels() == other.levels() && root() == other.root();
  }

private:
  struct Points;
  std::shared_ptr<const Points> points;
};

} // namespace oracle

#endif
