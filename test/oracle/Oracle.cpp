#include "oracle/Oracle.h"

#include <stdexcept>

#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

namespace oracle {
namespace {

using Limbs = std::vector<mp_limb_t>;

int rootOrder(const Ring &ring, int levels) { return (ring.cyclic ? 1 : 2) << levels; }

/// The order is a power of two, so only its half can hide a smaller one.
bool hasOrder(int root, int order, int q) {
  return order == 1 ? root == 1 : n_powmod(root, order / 2, q) == mp_limb_t(q - 1);
}

Limbs everyNth(const Values &values, size_t first, size_t step, int q) {
  Limbs limbs;
  for (size_t i = first; i < values.size(); i += step)
    limbs.push_back(residue(values[i], q));
  return limbs;
}

} // namespace

bool isPrime(int number) { return number > 1 && n_is_prime(number); }

int maxLevels(const Ring &ring) {
  int levels = 0;
  while (2 << levels <= ring.n && (ring.q - 1) % rootOrder(ring, levels + 1) == 0)
    ++levels;
  return levels;
}

std::vector<int> roots(const Ring &ring, int levels) {
  std::vector<int> found;
  for (int root = 1; root < ring.q; ++root)
    if (hasOrder(root, rootOrder(ring, levels), ring.q))
      found.push_back(root);
  return found;
}

Values multiply(const Ring &ring, const Values &a, const Values &b) {
  nmod_t modulus;
  nmod_init(&modulus, ring.q);
  Limbs full(2 * ring.n);
  _nmod_poly_mul(full.data(), everyNth(a, 0, 1, ring.q).data(), ring.n,
                 everyNth(b, 0, 1, ring.q).data(), ring.n, modulus);

  Values product(ring.n);
  for (int i = 0; i < ring.n; ++i)
    product[i] = (ring.cyclic ? nmod_add : nmod_sub)(full[i], full[i + ring.n], modulus);
  return product;
}

/// The value of x^d in each block, as the product tree that FLINT's fast algorithms walk.
struct Basis::Points {
  Points(int q, const Limbs &at)
      : count(at.size()), tree(_nmod_poly_tree_alloc(count)), weights(count) {
    nmod_init(&modulus, q);
    _nmod_poly_tree_build(tree, at.data(), count, modulus);
    _nmod_poly_interpolation_weights(weights.data(), tree, count, modulus);
  }
  Points(const Points &) = delete;
  Points &operator=(const Points &) = delete;
  ~Points() { _nmod_poly_tree_free(tree, count); }

  /// A polynomial is the sum of x^j A_j(x^d) for j below d, so value j of a block is A_j at the
  /// block's point. This applies `map` to each of those d columns.
  template <typename Map> Values mapColumns(const Values &from, Map map) const {
    size_t degree = from.size() / count;
    Values to(from.size());
    Limbs mapped(count);
    for (size_t j = 0; j < degree; ++j) {
      Limbs column = everyNth(from, j, degree, modulus.n);
      if (count == 1)
        mapped = column;
      else
        map(mapped.data(), column.data());
      for (slong i = 0; i < count; ++i)
        to[i * degree + j] = mapped[i];
    }
    return to;
  }

  slong count;
  mp_ptr *tree;
  Limbs weights;
  nmod_t modulus;
};

Basis::Basis(const Ring &ring, int levels, int root) {
  if (levels > maxLevels(ring) || (levels && !hasOrder(root, rootOrder(ring, levels), ring.q)))
    throw std::invalid_argument("the root does not split the ring that many times");

  Limbs at;
  for (int block = 0; block < 1 << levels; ++block) {
    slong reversed = n_revbin(block, levels);
    at.push_back(n_powmod(root, ring.cyclic ? reversed : 2 * reversed + 1, ring.q));
  }
  points = std::make_shared<Points>(ring.q, at);
}

Values Basis::evaluate(const Values &coefficients) const {
  const Points &p = *points;
  return p.mapColumns(coefficients, [&](mp_ptr to, mp_srcptr from) {
    _nmod_poly_evaluate_nmod_vec_fast_precomp(to, from, p.count, p.tree, p.count, p.modulus);
  });
}

Values Basis::interpolate(const Values &values) const {
  const Points &p = *points;
  return p.mapColumns(values, [&](mp_ptr to, mp_srcptr from) {
    _nmod_poly_interpolate_nmod_vec_fast_precomp(to, from, p.tree, p.weights.data(), p.count,
                                                 p.modulus);
  });
}

} // namespace oracle
