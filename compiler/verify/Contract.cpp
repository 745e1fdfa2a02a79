#include "verify/Contract.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace llvm;

namespace bfly::verify {
namespace {

constexpr int64_t maxSize = 16384;
constexpr unsigned maxInputs = 64;
constexpr unsigned maxFormulas = 1024;
constexpr unsigned maxNesting = 256;
constexpr size_t maxFormulaText = 400;

bool isPrime(int64_t q) {
  for (int64_t divisor = 2; divisor * divisor <= q; ++divisor)
    if (q % divisor == 0)
      return false;
  return q >= 2;
}

/// Reads on past a fault with harmless values, and keeps the first complaint.
class Reader {
public:
  Expected<Contract> read(const MDNode &node);

private:
  bool require(bool condition, const Twine &complaint) {
    if (!condition && fault.empty())
      fault = complaint.str();
    return fault.empty();
  }

  // The fields of the current clause, in order.
  const Metadata *next() {
    return position < clause->getNumOperands() ? clause->getOperand(position++).get() : nullptr;
  }
  StringRef text();
  int64_t integer();
  void keyword(StringRef word) { require(text() == word, "expected \"" + word + "\""); }
  int64_t integer(StringRef key) {
    keyword(key);
    return integer();
  }
  bool open(const Metadata *node, StringRef kind);
  bool close() { return require(position == clause->getNumOperands(), "a clause is too long"); }

  void readRing();
  Argument readArgument();
  void readBasis(Argument &argument);
  void readOrder(Argument &argument);
  unsigned readFormula(const Metadata *node, unsigned depth);

  Contract contract;
  std::string fault;
  const MDNode *clause = nullptr;
  unsigned position = 0;
  DenseMap<const Metadata *, unsigned> formulas;
};

StringRef Reader::text() {
  const auto *string = dyn_cast_or_null<MDString>(next());
  return require(string, "expected a string") ? string->getString() : "";
}

int64_t Reader::integer() {
  const auto *constant = mdconst::dyn_extract_or_null<ConstantInt>(next());
  return require(constant && constant->getType()->isIntegerTy(64), "expected an i64")
             ? constant->getSExtValue()
             : 0;
}

bool Reader::open(const Metadata *node, StringRef kind) {
  clause = dyn_cast_or_null<MDTuple>(node);
  position = 0;
  const auto *name = clause ? dyn_cast_or_null<MDString>(next()) : nullptr;
  return require(name && name->getString() == kind, "expected the clause \"" + kind + "\"");
}

void Reader::readRing() {
  const StringRef ring = text();
  const int64_t q = integer("q");
  const int64_t n = integer("n");
  require(ring == "negacyclic" || ring == "cyclic", "unknown ring \"" + ring + "\"");
  require(q < wordCount && isPrime(q), "q = " + Twine(q) + " is not a prime below 2^16");
  require(n >= 2 && n <= maxSize && isPowerOf2_64(n),
          "n = " + Twine(n) + " is not a power of two from 2 to " + Twine(maxSize));
  contract.ring = ring == "cyclic" ? Contract::Cyclic : Contract::Negacyclic;
  contract.field.q = q;
  contract.n = n;
  close();
}

void Reader::readBasis(Argument &argument) {
  const int64_t levels = integer("levels");
  const int64_t root = integer("root");
  if (!require(levels >= 0 && levels <= Log2_32(contract.n),
               "n does not allow " + Twine(levels) + " levels") ||
      levels == 0)
    return;
  argument.levels = levels;
  argument.root = contract.field.reduce(root);
  // An element has order 2m, for m a power of two, exactly if its m-th power is -1 and not 1.
  const uint32_t order = (contract.ring == Contract::Cyclic ? 1 : 2) << levels;
  const uint32_t q = contract.field.q;
  require(q != 2 && contract.field.power(argument.root, order / 2) == q - 1,
          "the root " + Twine(root) + " does not have order " + Twine(order));
}

void Reader::readOrder(Argument &argument) {
  keyword("order");
  argument.order.resize(contract.n);
  std::iota(argument.order.begin(), argument.order.end(), 0);
  const Metadata *node = next();
  if (const auto *name = dyn_cast_or_null<MDString>(node); name && name->getString() == "standard")
    return;

  const auto *table = mdconst::dyn_extract_or_null<ConstantDataArray>(node);
  bool valid =
      table && table->getElementType()->isIntegerTy(16) && table->getNumElements() == contract.n;
  std::vector<bool> seen(contract.n);
  for (unsigned p = 0; valid && p < contract.n; ++p) {
    const unsigned index = argument.order[p] = table->getElementAsInteger(p);
    valid = index < contract.n && !seen[index];
    if (valid)
      seen[index] = true;
  }
  require(valid, "the order of " + argument.name + " is not a permutation of n words");
}

Argument Reader::readArgument() {
  Argument argument;
  argument.name = text();
  require(!argument.name.empty() &&
              all_of(argument.name, [](char c) { return c > ' ' && c < 127; }),
          "an argument's name is empty or not printable");
  require(integer("bits") == wordBits, "words must have 16 bits");
  const int64_t lo = integer("range");
  const int64_t hi = integer();
  require(lo <= hi, "the range of " + argument.name + " is empty");
  require(hi < wordCount && lo >= (hi >= wordCount / 2 ? 0 : leastSigned),
          "the range of " + argument.name + " does not fit a word");
  argument.range = {int32_t(lo), int32_t(hi)};
  argument.scale = contract.field.reduce(integer("scale"));
  require(argument.scale != 0, "the scale of " + argument.name + " is 0 mod q");
  readBasis(argument);
  readOrder(argument);
  close();
  return argument;
}

unsigned Reader::readFormula(const Metadata *node, unsigned depth) {
  if (const auto known = formulas.find(node); known != formulas.end())
    return known->second;
  if (!require(depth < maxNesting && contract.function.size() < maxFormulas,
               "the function is too large, or contains itself"))
    return 0;

  Formula formula;
  if (const auto *name = dyn_cast_or_null<MDString>(node)) {
    auto isNamed = [&](const Argument &input) { return input.name == name->getString(); };
    if (!require(count_if(contract.inputs, isNamed) == 1,
                 "\"" + name->getString() + "\" is not the name of exactly one input"))
      return 0;
    formula.x = find_if(contract.inputs, isNamed) - contract.inputs.begin();
  } else {
    clause = dyn_cast_or_null<MDTuple>(node);
    position = 0;
    if (!require(clause && clause->getNumOperands() == 3, "the function is malformed"))
      return 0;
    const StringRef sign = text();
    require(sign == "+" || sign == "-" || sign == "*" || sign == "times",
            "unknown operation \"" + sign + "\"");
    formula.kind = sign == "+"   ? Formula::Sum
                   : sign == "-" ? Formula::Difference
                   : sign == "*" ? Formula::Product
                                 : Formula::Multiple;
    if (formula.kind == Formula::Multiple)
      formula.factor = contract.field.reduce(integer());
    const Metadata *left = next();
    const Metadata *right = formula.kind == Formula::Multiple ? left : next();
    formula.x = readFormula(left, depth + 1);
    formula.y = readFormula(right, depth + 1);
    if (!fault.empty())
      return 0;
    const unsigned x = contract.function[formula.x].degree;
    const unsigned y = contract.function[formula.y].degree;
    formula.degree = formula.kind == Formula::Product ? std::min(x + y, 255U) : std::max(x, y);
  }
  contract.function.push_back(formula);
  return formulas[node] = contract.function.size() - 1;
}

Expected<Contract> Reader::read(const MDNode &node) {
  const ArrayRef<MDOperand> clauses = node.operands();
  if (require(clauses.size() >= 4, "it needs a ring, an input, an output and a function") &&
      require(clauses.size() <= maxInputs + 3, "it has over " + Twine(maxInputs) + " inputs") &&
      open(clauses.front(), "ring")) {
    readRing();
    for (const MDOperand &input : clauses.drop_front().drop_back(2))
      if (open(input, "input"))
        contract.inputs.push_back(readArgument());
    if (open(clauses[clauses.size() - 2], "output"))
      contract.output = readArgument();
    if (open(clauses.back(), "function")) {
      const Metadata *function = next();
      if (close())
        readFormula(function, 0);
    }
  }
  if (!fault.empty())
    return createStringError(fault);
  return std::move(contract);
}

std::string describe(const Argument &argument) {
  std::string text =
      formatv("{0} in {1}..{2}, ", argument.name, argument.range.lo, argument.range.hi);
  if (argument.levels == 0)
    text += "coefficients";
  else
    text += formatv("split by {0} level{1} with root {2}", argument.levels,
                    argument.levels == 1 ? "" : "s", argument.root);
  if (argument.scale != 1)
    text += formatv(", times {0}", argument.scale);
  return text + (is_sorted(argument.order) ? ", in standard order" : ", in its declared order");
}

std::string describeFunction(const Contract &contract) {
  std::vector<std::string> texts;
  auto operand = [&](unsigned index) {
    return contract.function[index].kind == Formula::Input ? texts[index]
                                                           : "(" + texts[index] + ")";
  };
  for (const Formula &formula : contract.function) {
    std::string text;
    if (formula.kind == Formula::Input)
      text = contract.inputs[formula.x].name;
    else if (formula.kind == Formula::Multiple)
      text = formatv("{0} * {1}", formula.factor, operand(formula.x));
    else
      text = formatv("{0} {1} {2}", operand(formula.x),
                     formula.kind == Formula::Sum          ? "+"
                     : formula.kind == Formula::Difference ? "-"
                                                           : "*",
                     operand(formula.y));
    // Shared nodes can double the text at each level.
    texts.push_back(text.size() > maxFormulaText ? text.substr(0, maxFormulaText) + "..." : text);
  }
  return texts.back();
}

} // namespace

Expected<Contract> readContract(const MDNode &node) { return Reader().read(node); }

std::string describe(const Contract &contract) {
  std::string text = formatv("  ring    Z_{0}[x] / (x^{1} {2} 1)\n", contract.field.q, contract.n,
                             contract.ring == Contract::Cyclic ? "-" : "+");
  for (const Argument &input : contract.inputs)
    text += "  input   " + describe(input) + "\n";
  text += "  output  " + describe(contract.output) + "\n";
  return text + "  claim   " + contract.output.name + " = " + describeFunction(contract) + "\n";
}

} // namespace bfly::verify
