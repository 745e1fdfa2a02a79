#include "harness/Contract.h"

#include <numeric>
#include <stdexcept>

namespace harness {
namespace {

using oracle::residue;

int64_t inverse(int value, int q) {
  for (int64_t candidate = 1; candidate < q; ++candidate)
    if (residue(candidate * value, q) == 1)
      return candidate;
  throw std::invalid_argument("a scale must not be a multiple of q");
}

Values decode(const Layout &layout, const Values &words, int q) {
  int64_t unscale = inverse(layout.scale, q);
  Values values(words.size());
  for (size_t p = 0; p < words.size(); ++p) {
    if (!layout.range.contains(words[p]))
      throw std::invalid_argument("input word " + std::to_string(words[p]) + " is out of range");
    values[layout.order[p]] = residue(words[p] * unscale, q);
  }
  return layout.basis.interpolate(values);
}

Values encode(const Layout &layout, const Values &element, int q) {
  Values values = layout.basis.evaluate(element), residues(values.size());
  for (size_t p = 0; p < values.size(); ++p)
    residues[p] = residue(int64_t(layout.scale) * values[layout.order[p]], q);
  return residues;
}

} // namespace

Values Contract::expected(const Arguments &arguments) const {
  Arguments elements;
  for (size_t i = 0; i < inputs.size(); ++i)
    elements.push_back(decode(inputs[i], arguments.at(i), ring.q));

  Values sum(ring.n);
  for (const std::vector<int> &factors : terms) {
    Values product = elements[factors.front()];
    for (size_t i = 1; i < factors.size(); ++i)
      product = oracle::multiply(ring, product, elements[factors[i]]);
    for (int i = 0; i < ring.n; ++i)
      sum[i] += product[i];
  }
  return encode(output, sum, ring.q);
}

std::string Contract::findFault(const Values &words, const Values &residues) const {
  using std::to_string;
  for (int p = 0; p < ring.n; ++p) {
    bool congruent = (words[p] - residues[p]) % ring.q == 0;
    if (congruent && output.range.contains(words[p]))
      continue;
    return symbol + ": word " + to_string(p) + " is " + to_string(words[p]) + ", which is " +
           (congruent ? "outside " + to_string(output.range.lo) + ".." + to_string(output.range.hi)
                      : "not " + to_string(residues[p]) + " mod " + to_string(ring.q));
  }
  return "";
}

Values standardOrder(int n) {
  Values order(n);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

} // namespace harness
