#include "harness/RandomScheme.h"

#include "harness/Samples.h"

#include <bit>

namespace harness {
namespace {

using std::to_string;

class SchemeWriter {
public:
  explicit SchemeWriter(Random &random) : random(random), bits(random.oneIn(5) ? 32 : 16) {
    ring.kind = random.pick({Negacyclic, Negacyclic, Negacyclic, Cyclic, Trinomial, Prime});
    ring.n = ring.kind == Trinomial                  ? 6 << random.between(0, 4)
             : ring.kind == Prime || random.oneIn(5) ? random.between(2, 80)
                                                     : 1 << random.between(1, 8);
    const int start = random.between(3, 1 << random.between(3, bits == 16 ? 16 : 22));
    ring.q = nearestPrime(start, 1, random.oneIn(4) ? 2 : ring.n * (ring.kind == Trinomial ? 3 : 1),
                          bits);
    if (ring.q == 0 || (bits == 16 && random.oneIn(8)))
      ring.q = bits == 16 ? 1 << random.between(2, 15) : 8380417;
    if (ring.q % 2 != 0 && oracle::maxLevels(ring) > 0)
      levels = random.between(1, oracle::maxLevels(ring));
  }

  std::string run() {
    constexpr const char *polynomials[] = {"+ 1", "- 1", "- x^(n / 2) + 1", "- x - 1"};
    std::string text = "word " + to_string(bits) + ";\nparam n = " + to_string(ring.n) +
                       ";\nring R = Z(" + to_string(ring.q) + ")[x] / (x^n " +
                       polynomials[ring.kind] + ");\n";
    if (levels > 0)
      text += "basis H = split(R, levels " + to_string(levels) + ");\n" + transforms();
    const int kind = random.between(0, 5);
    return text + (kind == 0 ? recoding() : kind == 1 ? narrow() : scheme());
  }

private:
  std::string transforms() const {
    const std::vector<int> radices = oracle::radices(ring);
    std::string forward, backward;
    for (int level = 0; level < levels; ++level) {
      const std::string rest = (level == 0 && ring.kind == Trinomial ? "_trinomial"
                                : radices[level] == 3                ? "3"
                                                                     : "") +
                               (" level " + to_string(level)) + "; ";
      forward += "ct" + rest;
      backward.insert(0, "gs" + rest);
    }
    return "transform forward: R -> H { " + forward + "}\ntransform backward: H -> R { " +
           backward + "}\n";
  }

  std::string packing(int least) {
    return random.oneIn(4)
               ? ""
               : " packed " + to_string(random.oneIn(4) ? random.between(least, bits) : least);
  }

  std::string type(const std::string &base, bool isResult) {
    std::string rest = random.oneIn(6) && ring.q % 2 != 0
                           ? " scale " + to_string(random.between(1, ring.q - 1))
                           : "";
    if (base[0] == 'H')
      rest += random.pick({"", "", " order any", " order natural"});
    const int needed = std::bit_width(unsigned(ring.q - 1));
    if (random.oneIn(2)) {
      const int kept = random.between(1, std::min(needed + 1, bits));
      return base + " compressed " + to_string(kept) + rest + packing(kept);
    }
    if (random.oneIn(3)) {
      const Range range = (isResult ? drawOutputRange : drawInputRange)(random, ring.q, bits)
                              .value_or(Range{0, ring.q - 1});
      return base + " in " + to_string(range.lo) + ".." + to_string(range.hi) + rest;
    }
    const int width = random.between(isResult ? needed : 1, std::min(needed + 2, bits));
    return base +
           (width == needed && random.oneIn(2) ? " in 0..q - 1"
                                               : " in 0..2^" + to_string(width) + " - 1") +
           rest + packing(width);
  }

  std::string constant() {
    const std::string number = to_string(random.between(1, std::min(ring.q - 1, 9)));
    const std::string power =
        "x^" + to_string(random.between(0, random.oneIn(4) ? 3 * ring.n : ring.n - 1));
    return random.pick({number, power, "(" + number + " * " + power + ")", "(x + " + number + ")"});
  }

  /// Of the values a and b, and perhaps with a product.
  std::string expression(bool mayMultiply) {
    std::string text = random.pick({"a", "a + b", "b - a"});
    if (random.oneIn(3))
      text = "(" + text + ") * " + constant();
    if (mayMultiply && random.oneIn(2))
      text = "(" + text + ") * b";
    return random.oneIn(3) ? constant() + random.pick({" + ", " - "}) + text : text;
  }

  std::string shape() { return random.oneIn(3) ? "[" + to_string(random.between(2, 3)) + "]" : ""; }

  std::string recoding() {
    const std::string base = (levels > 0 && random.oneIn(2) ? "H" : "R") + shape();
    const std::string from = type(base, false);
    return "kernel k(a: " + from + ") -> " + type(base, true) + " = a;\n";
  }

  std::string narrow() {
    const int factor = random.between(1, 3), most = 2 * factor + 3 * 2 + 1;
    if (ring.q <= 2 * most + 1)
      return recoding();
    if (random.oneIn(2))
      return "kernel k(a: R in 0..2 packed 2, b: R in 0..2) -> R in 0.." +
             to_string(2 * factor + 3) + " packed 4 = " + to_string(factor) + " * a + b + 1;\n";
    return "kernel k(a: R in -2..2, b: R in -2..1) -> R in " + to_string(-most) + ".." +
           to_string(most) + " = " + to_string(factor) + " * a - b * x^" +
           to_string(random.between(0, ring.n - 1)) + " + 1;\n";
  }

  std::string scheme() {
    const bool inLeaves = levels > 0 && random.oneIn(2);
    const std::string base = inLeaves ? "H" : "R", extents = shape();
    std::string text = "kernel part(a: " + base + extents + " in 0..1, b: " + base +
                       " in 0..1) -> " + base + extents + " in 0..q - 1 = ";
    text += (extents.empty() ? expression(true) : "a * b + " + constant()) + ";\n";
    const bool transforms = inLeaves && random.oneIn(2);
    text += "kernel k(first: " + type((transforms ? "R" : base) + extents, false);
    text += ", b: " + type(base, false) + ")\n  -> (s: ";
    const bool returns = inLeaves && random.oneIn(2);
    text += type((returns ? "R" : base) + extents, true);
    std::string results = returns ? "backward(h)" : "h";
    for (int more = random.between(0, 2); more > 0; --more) {
      text += ", t" + to_string(more) + ": " + type(base, true);
      results += ", " + (random.oneIn(8) ? constant() : expression(false));
    }
    return text + ") {\n  let given = " + (transforms ? "forward(first)" : "first") +
           ";\n  let h = part(given, b);\n  let a = " + (random.oneIn(2) ? "h" : "given") +
           (extents.empty() ? "" : "[1]") + ";\n  return (" + results + ");\n}\n";
  }

  Random &random;
  int bits;
  Ring ring;
  int levels = 0;
};

} // namespace

std::string drawScheme(Random &random) { return SchemeWriter(random).run(); }

} // namespace harness
