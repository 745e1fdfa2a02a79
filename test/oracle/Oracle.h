// The right answers, from FLINT. There is no butterfly and no twiddle table here: a transform is
// multipoint evaluation, and its inverse is interpolation, so no mistake can be shared with the
// compiler.

#ifndef BFLY_TEST_ORACLE_ORACLE_H
#define BFLY_TEST_ORACLE_ORACLE_H

#include <cstdint>
#include <memory>
#include <vector>

namespace oracle {

/// Z_q[x]/(x^n - 1) if cyclic, and otherwise Z_q[x]/(x^n + 1).
struct Ring {
  int q = 0;
  int n = 0;
  bool cyclic = false;
};

/// Arguments may hold any integers. Results lie in 0..q-1.
using Values = std::vector<int32_t>;

inline int32_t residue(int64_t value, int q) { return (value % q + q) % q; }

bool isPrime(int number);

/// How many times x^n + 1 or x^n - 1 splits in two.
int maxLevels(const Ring &ring);

/// Every root that splits the ring that many times, smallest first.
std::vector<int> roots(const Ring &ring, int levels);

Values multiply(const Ring &ring, const Values &a, const Values &b);

/// The standard order of docs/contract.md. With no levels, the values are the coefficients.
class Basis {
public:
  Basis(const Ring &ring, int levels, int root);

  Values evaluate(const Values &coefficients) const;
  Values interpolate(const Values &values) const;

private:
  struct Points;
  std::shared_ptr<const Points> points;
};

} // namespace oracle

#endif
