// No expression here draws twice, since C++ leaves the order of operands open.

#include "harness/RandomProgram.h"

#include "harness/Samples.h"

#include <sstream>

namespace harness {
namespace {

using std::string, std::to_string;

/// Small, since it is the features that are under test, and mostly one that splits.
Parameters drawParameters(Random &random) {
  for (;;) {
    auto draw =
        random.pick({drawPowerOfTwoSize, drawPowerOfTwoSize, drawPowerOfTwoSize, drawMixedRadix,
                     drawTrinomial, drawWideWords, drawRootless, drawPowerOfTwoModulus});
    for (int tries = 0; tries < 8; ++tries)
      if (Parameters set = draw(random, "ring"); set.ring.n <= 128)
        return set;
  }
}

class Writer {
public:
  explicit Writer(Random &random) : random(random), set(drawParameters(random)), ring(set.ring) {}

  string write() {
    const char *const polynomials[] = {"+ 1", "- 1", "- x^(n / 2) + 1", "- x - 1"};
    text << "word " << set.bits << ";\nparam n = " << ring.n << ";\nring R = Z(" << ring.q
         << ")[x] / (x^n " << polynomials[ring.kind] << ");\n";
    if (set.hasTransforms())
      writeBasis();
    writeOrder();
    writeKernel();
    return text.str();
  }

private:
  struct Argument {
    string name;
    bool inLeaves;
    std::vector<int> shape;
    string type;
  };

  void writeBasis() {
    const int levels = set.levels.value_or(oracle::maxLevels(ring));
    const int root = random.pick(oracle::roots(ring, levels));
    leafDegree = Basis(ring, levels, root).leafDegree();
    text << "basis Hat = split(R, levels " << levels << (levels ? ", root " + to_string(root) : "")
         << ");\n";

    for (bool forward : {true, false}) {
      text << "transform " << (forward ? "forward: R -> Hat {" : "backward: Hat -> R {");
      // Most transforms keep to the usual butterfly. The others mix both, and so need twists.
      const bool mixed = random.oneIn(3);
      for (int step = 0; step < levels; ++step) {
        int level = forward ? step : levels - 1 - step;
        bool halves = level == 0 && ring.kind == Trinomial;
        text << ((mixed && !halves ? random.oneIn(2) : forward) ? " ct" : " gs")
             << (halves ? "_trinomial" : "");
        text << (oracle::radices(ring)[level] == 3 ? "3" : "") << " level " << level << ";";
      }
      text << " }\n";
    }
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

  void writeKernel() {
    const bool inLeaves = leafDegree && random.oneIn(2);
    const std::vector<int> shape = drawShape(4);
    string body;
    for (int extent : shape)
      body += "each(" + bind(extent) + ", ";
    body += expression(inLeaves, random.between(1, 4)) + string(shape.size(), ')');

    string result = type(inLeaves, shape, drawOutputRange(random, ring.q, set.bits));
    result += canCache(inLeaves) && random.oneIn(8) ? " cache" : companions();
    text << "kernel k(";
    for (const Argument &argument : arguments)
      text << (&argument == arguments.data() ? "" : ",\n         ") << argument.name << ": "
           << argument.type;
    text << ")\n  -> " << result << "\n  = " << body << (random.oneIn(4) ? " symbol own" : "")
         << ";\n";
  }

  std::vector<int> drawShape(int rarity) {
    std::vector<int> shape;
    while (shape.size() < 2 && random.oneIn(rarity))
      shape.push_back(random.between(1, 3 - shape.size()));
    return shape;
  }

  string bind(int extent) {
    indices.push_back(extent);
    return "i" + to_string(indices.size()) + " < " + to_string(extent);
  }

  bool canCache(bool inLeaves) const { return inLeaves && leafDegree > 1 && leafDegree < ring.n; }
  string companions() { return ring.q % 2 && random.oneIn(8) ? " with companions" : ""; }

  string rangeOf(std::optional<Range> range) const {
    return range ? " in " + to_string(range->lo) + ".." + to_string(range->hi) : " in 0..q-1";
  }

  string extentsOf(const std::vector<int> &shape) const {
    string extents;
    for (int extent : shape)
      extents += "[" + to_string(extent) + "]";
    return extents;
  }

  string type(bool inLeaves, const std::vector<int> &shape, std::optional<Range> range) {
    string spelt = (inLeaves ? "Hat" : "R") + extentsOf(shape) + rangeOf(range);
    // Mod a power of two, only an odd number is a unit.
    if (random.oneIn(3))
      spelt += " scale " + to_string(random.between(1, ring.q - 1) | (ring.q % 2 == 0));
    if (random.oneIn(inLeaves ? 2 : 8))
      spelt += inLeaves && random.oneIn(2) ? " order any" : " order Own";
    return spelt;
  }

  Argument addArgument(bool inLeaves) {
    Argument argument{"a" + to_string(arguments.size()), inLeaves,
                      drawShape(indices.empty() ? 6 : 2), ""};
    argument.type = type(inLeaves, argument.shape, drawInputRange(random, ring.q, set.bits));
    argument.type += companions();
    arguments.push_back(argument);
    plain.push_back(argument);
    if (canCache(inLeaves) && random.oneIn(5)) {
      string cache = type(true, argument.shape, drawOutputRange(random, ring.q, set.bits));
      arguments.push_back({argument.name + "c", true, {}, cache + " cache of " + argument.name});
    }
    return argument;
  }

  string operand(bool inLeaves) {
    std::vector<Argument> fitting = plain;
    std::erase_if(fitting, [&](const Argument &old) { return old.inLeaves != inLeaves; });
    Argument argument =
        fitting.empty() || !random.oneIn(3) ? addArgument(inLeaves) : random.pick(fitting);
    string spelt = argument.name;
    for (int extent : argument.shape) {
      int index = random.between(!indices.empty(), indices.size());
      spelt += index ? "[i" + to_string(index) + " % " + to_string(extent) + "]"
                     : "[" + to_string(random.between(0, extent - 1)) + "]";
    }
    return spelt;
  }

  string expression(bool inLeaves, int depth) {
    if (depth == 0)
      return operand(inLeaves);
    switch (random.between(0, 9)) {
    case 0:
    case 1:
    case 2:
      if (leafDegree)
        return (inLeaves ? "forward(" : "backward(") + expression(!inLeaves, depth - 1) + ")";
      break;
    case 3:
      if (inLeaves && leafDegree <= 4 && (ring.kind != Trinomial || leafDegree < ring.n))
        return "inverse(" + expression(true, depth - 1) + ")";
      break;
    case 4: {
      int64_t factor = random.oneIn(2) ? random.between(-3, 3) : random.between(0, 2L * ring.q);
      factor += factor % ring.q == 0;
      return "(" + to_string(factor) + " * " + expression(inLeaves, depth - 1) + ")";
    }
    case 5: {
      string sum = "sum(" + bind(random.between(1, 3)) + ", ";
      sum += expression(inLeaves, std::min(depth - 1, 1)) + ")";
      indices.pop_back();
      return sum;
    }
    default:
      break;
    }
    string left = "(" + expression(inLeaves, depth - 1);
    left += random.pick({" + ", " - ", " * ", " * "});
    return left + expression(inLeaves, random.between(0, depth - 1)) + ")";
  }

  Random &random;
  const Parameters set;
  const Ring ring;
  /// 0 for a ring that has no basis.
  int leafDegree = 0;
  /// All of them, and those that an expression may name.
  std::vector<Argument> arguments, plain;
  /// The extent of each index in scope.
  std::vector<int> indices;
  std::ostringstream text;
};

} // namespace

string drawProgram(Random &random) { return Writer(random).write(); }

} // namespace harness
