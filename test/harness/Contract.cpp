#include "harness/Contract.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace harness {
namespace {

using oracle::residue;
using std::to_string;

/// The nearest whole number to a quotient of two that are not negative. Halves round up.
int64_t rounded(int64_t dividend, int64_t divisor) {
  return dividend / divisor + (2 * (dividend % divisor) >= divisor);
}

Values powerOfX(const Ring &ring, int64_t exponent) {
  Values power(ring.n), x(ring.n);
  power[0] = x[1] = 1;
  if (exponent == 0)
    return power;
  power = powerOfX(ring, exponent / 2);
  power = oracle::multiply(ring, power, power);
  return exponent % 2 ? oracle::multiply(ring, power, x) : power;
}

/// The coefficients of each element that an input stands for.
std::vector<Values> decode(const Ring &ring, const Layout &layout, const Values &words) {
  if (words.size() != size_t(layout.freeWords(ring)))
    throw std::invalid_argument("an input has " + to_string(words.size()) + " words");
  int64_t unscale = oracle::invert(layout.scale, ring.q);
  std::vector<Values> elements;
  for (auto word = words.begin(); word != words.end();) {
    Values values(ring.n);
    for (int64_t place : layout.order) {
      if (!layout.range.contains(*word))
        throw std::invalid_argument("input word " + to_string(*word) + " is out of range");
      const int64_t size = int64_t{1} << layout.compressed, stored = *word++;
      values[place] =
          residue((layout.compressed ? rounded(stored * ring.q, size) : stored) * unscale, ring.q);
    }
    elements.push_back(layout.basis.interpolate(values));
  }
  return elements;
}

struct Evaluator {
  Values operator()(const Expression &expression) {
    if (expression.kind == Expression::Input)
      return inputs.at(expression.input).at(expression.element);
    if (expression.kind == Expression::Power)
      return powerOfX(ring, expression.exponent);

    Values value = (*this)(expression.operands[0]);
    if (expression.kind == Expression::Multiply)
      return oracle::multiply(ring, value, (*this)(expression.operands[1]));
    if (expression.kind == Expression::Inverse) {
      const Basis &basis = *expression.basis;
      return basis.interpolate(basis.invertLeaves(basis.evaluate(value), singular));
    }
    Values addend =
        expression.kind == Expression::Add ? (*this)(expression.operands[1]) : Values(ring.n);
    for (int i = 0; i < ring.n; ++i)
      value[i] = residue(value[i] * expression.factor + addend[i], ring.q);
    return value;
  }

  Ring ring;
  std::vector<std::vector<Values>> inputs{};
  bool singular = false;
};

/// The low half of a word over q, as an unsigned number.
int64_t companion(int64_t word, int q, int bits) {
  return uint64_t(word) * oracle::invert(q, int64_t(1) << bits) & unsignedWord(bits).hi;
}

} // namespace

int Layout::words(const Ring &ring) const {
  if (form == Cache)
    return count * (ring.n - ring.n / basis.leafDegree());
  return count * ring.n * (form == WithCompanions ? 2 : 1);
}

Values Layout::encode(const Ring &ring, const Values &element) const {
  const int degree = basis.leafDegree();
  Values values = basis.evaluate(element), residues;
  for (int64_t place : order) {
    int64_t value = residue(scale * values[place], ring.q);
    if (compressed)
      residues.push_back(rounded(value << compressed, ring.q) % (int64_t{1} << compressed));
    else if (form != Cache)
      residues.push_back(value);
    else if (place % degree != 0)
      residues.push_back(value * basis.leafConstant(place / degree) % ring.q);
  }
  return residues;
}

bool Expression::contains(Kind wanted) const {
  return kind == wanted ||
         std::ranges::any_of(operands, [&](const auto &part) { return part.contains(wanted); });
}

std::vector<Layout> Contract::outputs() const {
  std::vector<Layout> all = laterOutputs;
  all.insert(all.begin(), output);
  return all;
}

bool Contract::contains(Expression::Kind kind) const {
  return std::ranges::any_of(function, [&](const auto &part) { return part.contains(kind); });
}

Arguments Contract::complete(const Arguments &arguments) const {
  Arguments all = arguments;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Layout &layout = inputs[i];
    if (layout.form == Layout::Plain)
      continue;
    Values &words = all[i] = {};
    if (layout.form == Layout::WithCompanions) {
      for (auto first = arguments[i].begin(); first != arguments[i].end(); first += ring.n) {
        words.insert(words.end(), first, first + ring.n);
        for (int p = 0; p < ring.n; ++p)
          words.push_back(companion(first[p], ring.q, bits));
      }
      continue;
    }
    // Any congruent word in range will do, so each is the least or the greatest.
    for (const Values &element : decode(ring, inputs[layout.cacheOf], arguments[layout.cacheOf]))
      for (int64_t value : layout.encode(ring, element))
        words.push_back(value % 2 ? layout.range.lift(value, ring.q)
                                  : layout.range.hi - residue(layout.range.hi - value, ring.q));
  }
  return all;
}

Result Contract::expected(const Arguments &arguments) const {
  Evaluator evaluate{ring};
  for (size_t i = 0; i < inputs.size(); ++i)
    evaluate.inputs.push_back(decode(ring, inputs[i], arguments.at(i)));

  Values residues;
  auto expression = function.begin();
  for (const Layout &layout : outputs())
    for (int element = 0; element < layout.count; ++element)
      std::ranges::copy(layout.encode(ring, evaluate(*expression++)), std::back_inserter(residues));
  return {residues, evaluate.singular};
}

std::string Contract::findFault(const Result &result, const Result &expected) const {
  size_t p = 0;
  auto wanted = expected.words.begin();
  for (const Layout &layout : outputs())
    for (int own = 0; own < layout.words(ring); ++own, ++p) {
      const int64_t word = result.words.at(p);
      auto fault = [&](const std::string &what) {
        return symbol + ": word " + to_string(p) + " is " + to_string(word) + ", which is " + what;
      };
      const bool paired = layout.form == Layout::WithCompanions;
      if (paired && own / ring.n % 2 == 1)
        continue;
      const int64_t right = *wanted++;
      if (layout.compressed ? word != right : (word - right) % ring.q != 0)
        return fault("not " + to_string(right) +
                     (layout.compressed ? "" : " mod " + to_string(ring.q)));
      if (!layout.range.contains(word))
        return fault("outside " + to_string(layout.range.lo) + ".." + to_string(layout.range.hi));
      if (paired &&
          (result.words.at(p + ring.n) & unsignedWord(bits).hi) != companion(word, ring.q, bits))
        return fault("followed by the wrong companion");
    }
  if (result.flag != expected.flag)
    return symbol + " returned " + to_string(result.flag) + ", not " + to_string(expected.flag);
  return "";
}

Values standardOrder(int n) {
  Values order(n);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

} // namespace harness
