// No expression here draws twice, since C++ leaves the order of operands open.

#include "harness/RandomProgram.h"

#include "harness/RandomKernel.h"
#include "harness/Samples.h"

#include <sstream>

namespace harness {
namespace {

using std::string, std::to_string;

/// Mostly small, since it is the features that are under test, and mostly one that splits.
Parameters drawParameters(Random &random) {
  const int longest = random.oneIn(6) ? 512 : 128;
  for (;;) {
    auto draw = random.pick({drawPowerOfTwoSize, drawPowerOfTwoSize, drawPowerOfTwoSize,
                             drawMixedRadix, drawTrinomial, drawWideWords, drawWideWords,
                             drawRootless, drawPrimeRing, drawPowerOfTwoModulus});
    for (int tries = 0; tries < 8; ++tries) {
      Parameters set = draw(random, "ring");
      if (set.ring.n > longest)
        continue;
      // Tiny primes, and in wide words those that would fit narrow ones.
      if (random.oneIn(10)) {
        set.ring.q = random.pick({2, 3, 5, 7, 17, 97, 257, 3329, 12289, 65521});
        set.levels.reset();
      }
      return set;
    }
  }
}

class Writer {
public:
  explicit Writer(Random &random) : random(random), set(drawParameters(random)), ring(set.ring) {}

  string write() {
    const char *const polynomials[] = {"+ 1", "- 1", "- x^(n / 2) + 1", "- x - 1"};
    text << "word " << set.bits << ";\nparam n = " << ring.n << ";\nring R = Z(" << ring.q
         << ")[x] / (x^n " << polynomials[ring.kind] << ");\n";
    if (hasRoom(2) && random.oneIn(12))
      text << "use " << random.pick({"montgomery", "shoup", "montgomery_lazy"}) << ";\n";
    if (set.hasTransforms())
      writeBasis();
    writeOrder();
    return text.str() + drawKernel(random, set, leafDegree);
  }

private:
  /// Whether q is odd, and a word holds so many times q.
  bool hasRoom(int multiple) const {
    return ring.q % 2 == 1 && int64_t{multiple} * ring.q < unsignedWord(set.bits).hi;
  }

  void writeBasis() {
    // At times the leaves are long.
    const int most = set.levels.value_or(oracle::maxLevels(ring));
    const int levels = random.oneIn(8) ? random.between(0, most) : most;
    const int root = random.pick(oracle::roots(ring, levels));
    leafDegree = Basis(ring, levels, root).leafDegree();
    text << "basis Hat = split(R, levels " << levels << (levels ? ", root " + to_string(root) : "")
         << ");\n";

    for (bool forward : {true, false}) {
      text << "transform " << (forward ? "forward: R -> Hat {" : "backward: Hat -> R {");
      // Most transforms keep to the usual butterfly. The others mix both, and so need twists.
      const bool mixed = random.oneIn(3);
      const string family =
          hasRoom(4) && random.oneIn(10) ? random.pick({"shoup_", "harvey_", "scott_"}) : "";
      for (int step = 0; step < levels; ++step) {
        const int level = forward ? step : levels - 1 - step;
        const bool halves = level == 0 && ring.kind == Trinomial;
        const bool thirds = oracle::radices(ring)[level] == 3;
        text << " " << (halves || thirds ? "" : family)
             << ((mixed && !halves ? random.oneIn(2) : forward) ? "ct" : "gs");
        text << (halves ? "_trinomial" : thirds ? "3" : "") << " level " << level << ";";
        if (random.oneIn(30))
          writeReduction();
        if (random.oneIn(40))
          text << " rescale;";
      }
      text << " }\n";
    }
  }

  void writeReduction() {
    text << " reduce " << drawReducer(random, set);
    if (random.oneIn(2))
      text << " where i % " << random.between(2, 16) << " < 2";
    text << ";";
  }

  /// A transposition, as vector code has, a rotation, or no pattern at all.
  void writeOrder() {
    int rows = random.between(1, ring.n);
    while (ring.n % rows != 0)
      --rows;
    if (random.oneIn(2)) {
      text << "order Own(p) = p % " << rows << " * (n / " << rows << ") + floor(p / " << rows
           << ");\n";
    } else if (random.oneIn(2)) {
      text << "order Own(p) = (" << rows << " - p) % n;\n";
    } else {
      Values order = standardOrder(ring.n);
      random.shuffle(order);
      text << "order Own = [";
      for (int64_t place : order)
        text << place << ", ";
      text << "];\n";
    }
  }

  Random &random;
  const Parameters set;
  const Ring ring;
  /// 0 for a ring that has no basis.
  int leafDegree = 0;
  std::ostringstream text;
};

} // namespace

string drawProgram(Random &random) { return Writer(random).write(); }

} // namespace harness
