#include "oracle/Oracle.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>

namespace oracle {
namespace {

using Limbs = std::vector<mp_limb_t>;

class Polynomial {
public:
  explicit Polynomial(int q) { nmod_poly_init(&poly, q); }
  Polynomial(int q, const Values &coefficients) : Polynomial(q) {
    for (size_t i = coefficients.size(); i-- > 0;)
      nmod_poly_set_coeff_ui(&poly, i, residue(coefficients[i], q));
  }
  Polynomial(const Polynomial &) = delete;
  Polynomial &operator=(const Polynomial &) = delete;
  ~Polynomial() { nmod_poly_clear(&poly); }

  operator nmod_poly_struct *() { return &poly; }

  Values coefficients(int count) const {
    Values all(count);
    std::copy_n(poly.coeffs, poly.length, all.begin());
    return all;
  }

private:
  nmod_poly_struct poly;
};

Values ringPolynomial(const Ring &ring) {
  Values terms(ring.n + 1);
  terms[ring.n] = 1;
  terms[0] = ring.kind == Negacyclic || ring.kind == Trinomial ? 1 : -1;
  if (ring.kind == Trinomial || ring.kind == Prime)
    terms[ring.kind == Prime ? 1 : ring.n / 2] -= 1;
  return terms;
}

int64_t orderForBlocks(const Ring &ring, int64_t blocks) {
  return blocks * (ring.kind == Cyclic ? 1 : ring.kind == Negacyclic ? 2 : 3);
}

int64_t rootOrder(const Ring &ring, int levels) {
  std::vector<int> all = radices(ring);
  if (size_t(levels) > all.size())
    throw std::invalid_argument("the ring does not split that many times");
  return orderForBlocks(ring,
                        std::accumulate(all.begin(), all.begin() + levels, 1, std::multiplies<>()));
}

/// Only 2 and 3 divide the order, so only its half or its third can hide a smaller one.
bool hasOrder(int root, int64_t order, int q) {
  auto divides = [&](int64_t exponent) { return n_powmod2(root, exponent, q) == 1; };
  return divides(order) && (order % 2 || !divides(order / 2)) && (order % 3 || !divides(order / 3));
}

Values leafExponents(const Ring &ring, int levels) {
  int64_t order = rootOrder(ring, levels);
  std::vector<int> splits = radices(ring);
  Values exponents{ring.kind == Cyclic ? 0 : order / 2};
  if (ring.kind == Trinomial)
    exponents = {order / 6, 5 * order / 6};
  for (int level = ring.kind == Trinomial; level < levels; ++level) {
    Values factors;
    for (int64_t exponent : exponents)
      for (int part = 0; part < splits[level]; ++part)
        factors.push_back((exponent + part * order) / splits[level]);
    exponents = factors;
  }
  return exponents;
}

Limbs everyNth(const Values &values, size_t first, size_t step, int q) {
  Limbs limbs;
  for (size_t i = first; i < values.size(); i += step)
    limbs.push_back(residue(values[i], q));
  return limbs;
}

} // namespace

bool isPrime(int number) { return number > 1 && n_is_prime(number); }

int64_t invert(int64_t value, int64_t modulus) {
  mp_limb_t inverse = 0;
  if (n_gcdinv(&inverse, residue(value, modulus), modulus) != 1)
    throw std::invalid_argument(std::to_string(value) + " has no inverse");
  return inverse;
}

std::vector<int> radices(const Ring &ring) {
  std::vector<int> all;
  int blocks = 1;
  auto split = [&](int radix) {
    if (ring.n / blocks % radix != 0 || (ring.q - 1) % orderForBlocks(ring, blocks * radix) != 0)
      return false;
    all.push_back(radix);
    blocks *= radix;
    return true;
  };
  if (!isPrime(ring.q) || ring.kind == Prime || (ring.kind == Trinomial && !split(2)))
    return all;
  for (int radix : {3, 2})
    while (split(radix)) {
    }
  return all;
}

std::vector<int> roots(const Ring &ring, int levels) {
  if (levels == 0)
    return {1};
  int64_t order = rootOrder(ring, levels);
  int64_t one = n_powmod2(n_primitive_root_prime(ring.q), (ring.q - 1) / order, ring.q);
  std::vector<int> found;
  for (int64_t exponent = 1, power = one; exponent < order;
       ++exponent, power = power * one % ring.q)
    if (std::gcd(exponent, order) == 1)
      found.push_back(power);
  std::sort(found.begin(), found.end());
  return found;
}

Values multiply(const Ring &ring, const Values &a, const Values &b) {
  Polynomial product(ring.q);
  nmod_poly_mul(product, Polynomial(ring.q, a), Polynomial(ring.q, b));
  nmod_poly_rem(product, product, Polynomial(ring.q, ringPolynomial(ring)));
  return product.coefficients(ring.n);
}

/// The value of x^d in each block, as the product tree that FLINT's fast algorithms walk.
struct Basis::Points {
  Points(const Ring &ring, int levels, int root) : ring(ring), levels(levels), root(root) {
    if (levels > 0)
      exponents = leafExponents(ring, levels);
    for (int64_t exponent : exponents)
      at.push_back(n_powmod2(root, exponent, ring.q));
    count = std::max<slong>(at.size(), 1);
    tree = _nmod_poly_tree_alloc(count);
    nmod_init(&modulus, ring.q);
    if (levels == 0)
      return;
    weights.resize(count);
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

  Ring ring;
  int levels, root;
  Values exponents;
  Limbs at, weights;
  slong count;
  mp_ptr *tree;
  nmod_t modulus;
};

Basis::Basis(const Ring &ring, int levels, int root) {
  root = levels > 0 ? residue(root, ring.q) : 1;
  if (levels > 0 && !hasOrder(root, rootOrder(ring, levels), ring.q))
    throw std::invalid_argument("the root does not split the ring that many times");
  points = std::make_shared<Points>(ring, levels, root);
}

int Basis::levels() const { return points->levels; }
int Basis::root() const { return points->root; }
int Basis::leafDegree() const { return points->ring.n / points->count; }
const Values &Basis::exponents() const { return points->exponents; }
int64_t Basis::leafConstant(int leaf) const { return points->at.at(leaf); }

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

Values Basis::invertLeaves(const Values &values, bool &singular) const {
  const int q = points->ring.q, degree = leafDegree();
  Values inverses(values.size());
  for (int leaf = 0; leaf < points->count; ++leaf) {
    Values terms = ringPolynomial(levels() == 0 ? points->ring : Ring{q, degree});
    if (levels() > 0)
      terms[0] = -leafConstant(leaf);
    auto first = values.begin() + leaf * degree;
    Polynomial divisor(q), inverse(q), unused(q);
    nmod_poly_xgcd(divisor, inverse, unused, Polynomial(q, {first, first + degree}),
                   Polynomial(q, terms));
    if (nmod_poly_is_one(divisor))
      std::ranges::copy(inverse.coefficients(degree), inverses.begin() + leaf * degree);
    else
      singular = true;
  }
  return inverses;
}

} // namespace oracle
