// The verifier's definitions, against remainders and schoolbook products taken term by term.

#include "verify/spec/Definition.h"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace bfly::verify {
namespace {

using Coefficients = std::vector<int64_t>;

/// The product over the integers, reduced by the ring polynomial as the contract's page gives it.
Coefficients multiply(const Coefficients &a, const Coefficients &b, Ring ring, int64_t modulus) {
  const unsigned n = ring.n;
  Coefficients c(2 * n);
  for (unsigned i = 0; i < n; ++i)
    for (unsigned j = 0; j < n; ++j)
      c[i + j] += a[i] * b[j] % modulus;
  for (unsigned i = 2 * n - 1; i >= n; --i) {
    c[i - n] += ring.kind == Ring::Cyclic || ring.kind == Ring::Prime ? c[i] : -c[i];
    if (ring.kind == Ring::Trinomial || ring.kind == Ring::Prime)
      c[i - n + (ring.kind == Ring::Prime ? 1 : n / 2)] += c[i];
  }
  c.resize(n);
  return c;
}

/// The exponent of each leaf, by the digits of its number.
unsigned exponentOf(unsigned leaf, const Basis &basis, Ring ring) {
  unsigned reversed = 0;
  for (size_t level = basis.radices.size(); level-- > (ring.kind == Ring::Trinomial ? 1 : 0);) {
    reversed = reversed * basis.radices[level] + leaf % basis.radices[level];
    leaf /= basis.radices[level];
  }
  return ring.kind == Ring::Cyclic       ? reversed
         : ring.kind == Ring::Negacyclic ? 2 * reversed + 1
                                         : 6 * reversed + 4 * leaf + 1;
}

class Definition : public testing::Test {
protected:
  Basis basisOf(unsigned levels) const {
    Basis basis{ring.radices(field)};
    basis.radices.resize(levels);
    basis.root = field.power(generator, (field.q - 1) / basis.rootOrder(ring));
    return basis;
  }
  Argument argument(unsigned levels) {
    Argument result{"",
                    {},
                    {},
                    Residue(1 + random() % (field.q - 1)) | (field.isPowerOfTwo() ? 1 : 0),
                    basisOf(levels),
                    std::vector<unsigned>(ring.n)};
    std::iota(result.order.begin(), result.order.end(), 0);
    std::shuffle(result.order.begin(), result.order.end(), random);
    return result;
  }
  Coefficients element() {
    Coefficients result(ring.n);
    for (int64_t &coefficient : result)
      coefficient = random() % 2 == 0 ? field.q - 1 : random() % field.q;
    return result;
  }
  Samples wordsOf(const Coefficients &element, const Argument &argument) const {
    const unsigned degree = ring.n / argument.basis.blocks();
    Samples words;
    for (const unsigned index : argument.order) {
      const Residue w =
          field.power(argument.basis.root, exponentOf(index / degree, argument.basis, ring));
      int64_t value = 0;
      for (unsigned i = index % degree; i < ring.n; i += degree)
        value += field.multiply(field.reduce(element[i]), field.power(w, i / degree));
      if (!argument.cacheOf || index % degree != 0)
        words.push_back(field.multiply(field.multiply(argument.scale, argument.cacheOf ? w : 1),
                                       field.reduce(value)));
    }
    return words;
  }
  void expectProduct(unsigned levels, unsigned others) {
    const Contract contract{
        ring,
        field,
        {argument(levels), argument(others)},
        {argument(levels)},
        {{Formula::Input, 0}, {Formula::Input, 1}, {.kind = Formula::Product, .x = 0, .y = 1}},
        {2}};
    const Coefficients a = element(), b = element();
    EXPECT_EQ(
        defineOutput(contract, {wordsOf(a, contract.inputs[0]), wordsOf(b, contract.inputs[1])}),
        wordsOf(multiply(a, b, ring, field.q), contract.outputs[0]))
        << ring.text() << " mod " << field.q << " with " << levels << " levels";
  }

  std::mt19937 random{1};
  Ring ring;
  Field field{3457};
  /// It generates the units mod 3457.
  const Residue generator = 7;
};

constexpr Ring::Kind kinds[] = {Ring::Negacyclic, Ring::Cyclic, Ring::Trinomial, Ring::Prime};

TEST_F(Definition, LevelsRunFromTheSplitToRadix3ToRadix2) {
  using Radices = std::vector<unsigned>;
  EXPECT_EQ((Ring{Ring::Trinomial, 864}.radices({3457})), (Radices{2, 3, 3, 2, 2, 2, 2}));
  EXPECT_EQ((Ring{Ring::Negacyclic, 96}.radices({13})), (Radices{3, 2}));
  EXPECT_EQ((Ring{Ring::Cyclic, 96}.radices({13})), (Radices{3, 2, 2}));
  EXPECT_EQ((Ring{Ring::Trinomial, 96}.radices({3329})), Radices{});
  EXPECT_EQ((Ring{Ring::Cyclic, 96}.radices({4})), Radices{});
}

TEST_F(Definition, ProductsAgreeInEveryBasis) {
  for (const Ring::Kind kind : kinds)
    for (const unsigned n : {2, 64, 70, 144}) {
      ring = {kind, n};
      const unsigned most = ring.radices(field).size();
      for (unsigned levels = 0; levels <= most; ++levels)
        expectProduct(levels, most - levels);
    }
}

TEST_F(Definition, ProductsAgreeForEveryKindOfModulus) {
  for (const uint32_t q : {2, 8192, 65521, 1073741789})
    for (const unsigned n : {17, 64, 261}) {
      field = {q};
      ring = {Ring::Prime, n};
      expectProduct(0, 0);
    }
}

TEST_F(Definition, ACacheHoldsValuesTimesTheirLeafsConstant) {
  ring = {Ring::Trinomial, 72};
  Contract contract{ring, field, {argument(2)}, {argument(4)}, {{Formula::Input, 0}}, {0}};
  contract.outputs[0].cacheOf = 0;
  const Coefficients a = element();
  const Samples words = wordsOf(a, contract.inputs[0]);
  EXPECT_EQ(defineOutput(contract, words), wordsOf(a, contract.outputs[0]));
  EXPECT_EQ(defineCache(contract, contract.outputs[0], words), wordsOf(a, contract.outputs[0]));
}

TEST_F(Definition, AnInverseTimesItsElementIsOne) {
  for (const Ring::Kind kind : kinds)
    for (const unsigned n : {2, 4, 48, 64}) {
      ring = {kind, n};
      for (unsigned levels = 0; levels <= ring.radices(field).size(); ++levels) {
        if (n > maxInvertedDegree * basisOf(levels).blocks())
          continue;
        const Contract contract{ring,
                                field,
                                {argument(0)},
                                {argument(0)},
                                {{Formula::Input, 0},
                                 {.kind = Formula::Inverse, .basis = basisOf(levels)},
                                 {.kind = Formula::Product, .x = 0, .y = 1}},
                                {2}};
        Coefficients a(n), one(n);
        std::generate(a.begin(), a.end(), [&] { return random() % field.q; });
        one[0] = 1;
        bool isSingular = false;
        const Samples result =
            defineOutput(contract, wordsOf(a, contract.inputs[0]), [&](const Samples &norm) {
              isSingular |= norm[0] == 0;
              return Samples{field.power(norm[0], field.q - 2)};
            });
        EXPECT_EQ(result == wordsOf(one, contract.outputs[0]), !isSingular)
            << ring.text() << ", " << levels;
      }
    }
}

TEST_F(Definition, TheWeightCountsTheTermsOfEachCoefficient) {
  for (const Ring::Kind kind : kinds)
    for (const unsigned n : {2, 4, 6, 12}) {
      ring = {kind, n};
      Coefficients terms(n);
      for (unsigned pair = 0; pair < n * n; ++pair) {
        Coefficients a(n), b(n);
        a[pair / n] = b[pair % n] = 1;
        const Coefficients c = multiply(a, b, ring, 2);
        for (unsigned i = 0; i < n; ++i)
          terms[i] += std::abs(c[i]);
      }
      EXPECT_EQ(ring.productWeight(), *std::max_element(terms.begin(), terms.end())) << ring.text();
    }
  EXPECT_EQ((Ring{Ring::Trinomial, 768}.productWeight()), 1152);
  EXPECT_EQ((Ring{Ring::Prime, 761}.productWeight()), 1521);
}

} // namespace
} // namespace bfly::verify
