// No expression here draws twice, since C++ leaves the order of operands open.

#include "harness/RandomKernel.h"

#include "harness/Samples.h"

namespace harness {
namespace {

using std::string, std::to_string;

/// The greatest degree in the inputs, well inside the limits of docs/language.md.
int maxDegree(int q) { return q % 2 == 0 ? 4 : q < 16 ? 6 : 16; }

class KernelWriter {
public:
  KernelWriter(Random &random, const Parameters &set, int leafDegree)
      : random(random), set(set), ring(set.ring), leafDegree(leafDegree) {}

  string write() {
    const bool inLeaves = leafDegree && random.oneIn(2);
    const bool isLarge = random.oneIn(16);
    const std::vector<int> shape = isLarge ? std::vector{drawLargeExtent()} : drawShape(4);
    string body;
    for (int extent : shape)
      body += "each(" + bind(extent) + ", ";
    if (!isLarge && shape.empty() && random.oneIn(16))
      body += sum(inLeaves, drawLargeExtent(), 1, maxDegree(ring.q));
    else
      body += expression(inLeaves, random.between(1, isLarge ? 2 : 4), maxDegree(ring.q));
    body += string(shape.size(), ')');

    string result = type(inLeaves, shape, drawOutput());
    result += canCache(inLeaves) && random.oneIn(8) ? " cache" : companions();
    string text = "kernel k(";
    for (const Argument &argument : arguments)
      text += (&argument == arguments.data() ? "" : ",\n         ") + argument.name + ": " +
              argument.type;
    return text + ")\n  -> " + result + "\n  = " + body + (random.oneIn(4) ? " symbol own" : "") +
           ";\n";
  }

private:
  struct Argument {
    string name;
    bool inLeaves;
    std::vector<int> shape;
    string type;
  };

  std::vector<int> drawShape(int rarity) {
    std::vector<int> shape;
    while (shape.size() < 2 && random.oneIn(rarity))
      shape.push_back(random.between(1, 3 - shape.size()));
    return shape;
  }

  int drawLargeExtent() { return random.between(4, std::clamp(4096 / ring.n, 4, 40)); }

  string bind(int extent) {
    indices.push_back(extent);
    return "i" + to_string(indices.size()) + " < " + to_string(extent);
  }

  bool canCache(bool inLeaves) const { return inLeaves && leafDegree > 1 && leafDegree < ring.n; }
  string companions() { return ring.q % 2 && random.oneIn(8) ? " with companions" : ""; }

  /// Multiples of q, of which as many as fit, on one side of 0 or on both.
  Range drawMultiples() {
    const int64_t q = ring.q, top = signedWord(set.bits).hi;
    const int64_t below = random.oneIn(2) ? 0 : random.between(0, std::min(top / q, 9L));
    const int64_t above = random.between(1, std::clamp((below ? top : 2 * top) / q, 1L, 9L));
    return {-below * q, above * q - random.between(0, 1)};
  }

  std::optional<Range> drawOutput() {
    return random.oneIn(6) ? drawMultiples() : drawOutputRange(random, ring.q, set.bits);
  }

  std::optional<Range> drawInput() {
    const Range word = random.oneIn(2) ? signedWord(set.bits) : unsignedWord(set.bits);
    const int64_t anywhere = random.between(word.lo, word.hi - 1);
    const int64_t value = random.pick({0L, 1L, int64_t{ring.q - 1}, word.lo, anywhere});
    switch (random.between(0, 11)) {
    case 0:
      return Range{value, value};
    case 1:
      return Range{anywhere, anywhere + 1};
    case 2:
      return random.oneIn(2) ? Range{anywhere, word.hi} : Range{word.lo, anywhere};
    case 3:
    case 4:
      return drawMultiples();
    default:
      return drawInputRange(random, ring.q, set.bits);
    }
  }

  string drawScale() {
    const string radix = "2^" + to_string(set.bits);
    if (ring.q % 2 == 1 && random.oneIn(2))
      return random.pick<string>({radix, "inverse(" + radix + ", q)", "(" + radix + ")^2", "-1"});
    // Mod a power of two, only an odd number is a unit.
    return to_string(random.between(1, ring.q - 1) | (ring.q % 2 == 0));
  }

  string type(bool inLeaves, const std::vector<int> &shape, std::optional<Range> range) {
    string spelt = inLeaves ? "Hat" : "R";
    for (int extent : shape)
      spelt += "[" + to_string(extent) + "]";
    spelt += range ? " in " + to_string(range->lo) + ".." + to_string(range->hi) : " in 0..q-1";
    if (random.oneIn(3))
      spelt += " scale " + drawScale();
    if (random.oneIn(inLeaves ? 2 : 8))
      spelt += inLeaves && random.oneIn(2) ? " order any" : " order Own";
    return spelt;
  }

  Argument addArgument(bool inLeaves) {
    Argument argument{"a" + to_string(arguments.size()), inLeaves,
                      drawShape(indices.empty() ? 6 : 2), ""};
    if (!indices.empty() && random.oneIn(2))
      argument.shape = {random.pick(indices)};
    argument.type = type(inLeaves, argument.shape, drawInput());
    argument.type += companions();
    arguments.push_back(argument);
    plain.push_back(argument);
    if (canCache(inLeaves) && random.oneIn(5)) {
      string cache = type(true, argument.shape, drawOutput());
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

  string sum(bool inLeaves, int count, int depth, int degree) {
    string text = "sum(" + bind(count) + ", ";
    text += expression(inLeaves, depth, degree) + ")";
    indices.pop_back();
    return text;
  }

  bool canInvert(bool inLeaves, int degree) const {
    return inLeaves && leafDegree <= 4 && (ring.kind != Trinomial || leafDegree < ring.n) &&
           degree >= 2 * leafDegree;
  }

  /// At times both sides are the same, as in a - a or a * a.
  string binary(bool inLeaves, int depth, int degree) {
    const bool multiplies = degree > 1 && random.oneIn(2);
    const int each = multiplies ? degree / 2 : degree;
    const string left = expression(inLeaves, depth - 1, each);
    const string sign = multiplies ? " * " : random.pick({" + ", " - "});
    const string right =
        random.oneIn(10) ? left : expression(inLeaves, random.between(0, depth - 1), each);
    return "(" + left + sign + right + ")";
  }

  string expression(bool inLeaves, int depth, int degree) {
    if (depth == 0)
      return operand(inLeaves);
    switch (random.between(0, 11)) {
    case 0:
    case 1:
    case 2:
      if (leafDegree)
        return (inLeaves ? "forward(" : "backward(") + expression(!inLeaves, depth - 1, degree) +
               ")";
      break;
    case 3:
      if (canInvert(inLeaves, degree))
        return "inverse(" + expression(true, depth - 1, degree / (2 * leafDegree)) + ")";
      break;
    case 4: {
      int64_t factor = random.oneIn(2) ? random.between(-3, 3) : random.between(0, 2L * ring.q);
      factor += factor % ring.q == 0;
      return "(" + to_string(factor) + " * " + expression(inLeaves, depth - 1, degree) + ")";
    }
    case 5:
      return sum(inLeaves, random.between(1, 3), std::min(depth - 1, 1), degree);
    case 6: {
      const string head = random.oneIn(2) ? "(-" : drawReducer(random, set) + "(";
      return head + expression(inLeaves, depth - 1, degree) + ")";
    }
    default:
      break;
    }
    return binary(inLeaves, depth, degree);
  }

  Random &random;
  const Parameters &set;
  const Ring ring;
  const int leafDegree;
  /// All of them, and those that an expression may name.
  std::vector<Argument> arguments, plain;
  /// The extent of each index in scope.
  std::vector<int> indices;
};

} // namespace

string drawKernel(Random &random, const Parameters &set, int leafDegree) {
  return KernelWriter(random, set, leafDegree).write();
}

string drawReducer(Random &random, const Parameters &set) {
  const int q = set.ring.q;
  std::vector<string> names{"sub_q"};
  if (q % 2 == 0)
    names.insert(names.end(), {"mask", "mask_unsigned"});
  else if (q < signedWord(set.bits).hi)
    names.insert(names.end(),
                 {"add_q", "rough_unsigned", "mask_add_q", set.bits == 16 ? "rough" : "fold"});
  return random.pick(names);
}

} // namespace harness
