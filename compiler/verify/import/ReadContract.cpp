// Reads each clause in its fixed order, and checks every number in it.

#include "verify/import/ReadContract.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Metadata.h"

#include <numeric>

using namespace llvm;

namespace bfly::verify {
namespace {

// These bound the time and the memory that one contract can ask for.
constexpr int64_t maxSize = 16384;
constexpr int64_t maxPrime = 1 << 30;
constexpr int64_t maxPowerOfTwo = 1 << 15;
constexpr unsigned maxArrays = 72;
constexpr int64_t maxCompressedBits = 30;
constexpr int64_t maxCount = 1024;
constexpr unsigned maxFormulas = 1 << 14;
constexpr unsigned maxFormulaDepth = 2048;

bool isPrime(int64_t q) {
  for (int64_t divisor = 2; divisor * divisor <= q; ++divisor)
    if (q % divisor == 0)
      return false;
  return q >= 2;
}

/// The string that a clause starts with.
StringRef kindOf(const Metadata *node) {
  const auto *clause = dyn_cast_or_null<MDTuple>(node);
  const auto *name = clause && clause->getNumOperands() != 0
                         ? dyn_cast_or_null<MDString>(clause->getOperand(0))
                         : nullptr;
  return name ? name->getString() : "";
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
  /// Takes the next field if it is that word.
  bool accept(StringRef word);
  bool open(const Metadata *node, StringRef kind);
  bool close() { return require(position == clause->getNumOperands(), "a clause is too long"); }

  void readRing();
  Basis readBasis();
  void readRange(Argument &argument);
  void readOrder(Argument &argument);
  void readEncoding(Argument &argument, bool isInput);
  Argument readArgument(bool isInput);
  void linkCaches();
  unsigned findInput(StringRef name);
  Formula readInput(StringRef name, std::optional<int64_t> index);
  Formula readOperation(unsigned depth);
  unsigned readFormula(const Metadata *node, unsigned depth);
  void readFunction();

  Contract contract;
  std::string fault;
  const MDNode *clause = nullptr;
  unsigned position = 0;
  DenseMap<const Metadata *, unsigned> formulas;
  /// For each array so far, the name that follows "cache".
  std::vector<StringRef> cached;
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

bool Reader::accept(StringRef word) {
  const unsigned start = position;
  if (const auto *string = dyn_cast_or_null<MDString>(next());
      string && string->getString() == word)
    return true;
  position = start;
  return false;
}

bool Reader::open(const Metadata *node, StringRef kind) {
  clause = dyn_cast_or_null<MDTuple>(node);
  position = 1;
  return require(kindOf(node) == kind, "expected the clause \"" + kind + "\"");
}

void Reader::readRing() {
  const StringRef name = text();
  const auto kind = StringSwitch<std::optional<Ring::Kind>>(name)
                        .Case("negacyclic", Ring::Negacyclic)
                        .Case("cyclic", Ring::Cyclic)
                        .Case("trinomial", Ring::Trinomial)
                        .Case("prime", Ring::Prime)
                        .Default(std::nullopt);
  const int64_t q = integer("q");
  const int64_t n = integer("n");
  require(kind.has_value(), "unknown ring \"" + name + "\"");
  require((q < maxPrime && isPrime(q)) || (q >= 2 && q <= maxPowerOfTwo && isPowerOf2_64(q)),
          "q = " + Twine(q) + " is not a prime below 2^30 or a power of two up to 2^15");
  require(n >= 2 && n <= maxSize, "n = " + Twine(n) + " is not from 2 to " + Twine(maxSize));
  require(kind != Ring::Trinomial || n % 2 == 0, "a trinomial needs an even n");
  if (!close())
    return;
  contract.ring = {*kind, unsigned(n)};
  contract.field.q = q;
}

Basis Reader::readBasis() {
  const int64_t levels = integer("levels");
  const int64_t root = integer("root");
  const Field field = contract.field;
  Basis basis{contract.ring.radices(field), field.reduce(root)};
  if (!require(levels >= 0 && levels <= int64_t(basis.radices.size()),
               "the ring does not allow " + Twine(levels) + " levels mod q") ||
      levels == 0)
    return {};
  basis.radices.resize(levels);
  // The order has no prime factor but 2 and 3.
  const unsigned order = basis.rootOrder(contract.ring);
  auto fallsShort = [&](unsigned prime) {
    return order % prime == 0 && field.power(basis.root, order / prime) == 1;
  };
  require(field.power(basis.root, order) == 1 && !fallsShort(2) && !fallsShort(3),
          "the root " + Twine(root) + " does not have order " + Twine(order));
  return basis;
}

void Reader::readRange(Argument &argument) {
  const int64_t bits = integer("bits");
  if (require(bits == 16 || bits == 32, "words must have 16 or 32 bits"))
    argument.width.bits = bits;
  const Width width = argument.width;
  require(contract.inputs.empty() || contract.inputs[0].width == width,
          "all words must have the same width");
  require(contract.field.q < width.count(), "q does not fit a word");
  const int64_t lo = integer("range");
  const int64_t hi = integer();
  require(lo <= hi, "the range of " + argument.name + " is empty");
  require(hi < width.count() && lo >= (hi >= width.count() / 2 ? 0 : width.leastSigned()),
          "the range of " + argument.name + " does not fit a word");
  argument.range = {lo, hi};
}

void Reader::readOrder(Argument &argument) {
  keyword("order");
  argument.order.resize(contract.ring.n);
  std::iota(argument.order.begin(), argument.order.end(), 0);
  const Metadata *node = next();
  if (const auto *name = dyn_cast_or_null<MDString>(node); name && name->getString() == "standard")
    return;

  const auto *table = mdconst::dyn_extract_or_null<ConstantDataArray>(node);
  bool valid = table && table->getElementType()->isIntegerTy(16) &&
               table->getNumElements() == contract.ring.n;
  std::vector<bool> seen(contract.ring.n);
  for (unsigned p = 0; valid && p < contract.ring.n; ++p) {
    const unsigned index = argument.order[p] = table->getElementAsInteger(p);
    valid = index < contract.ring.n && !seen[index];
    if (valid)
      seen[index] = true;
  }
  require(valid, "the order of " + argument.name + " is not a permutation of n words");
}

void Reader::readEncoding(Argument &argument, bool isInput) {
  auto bitsAfter = [&](StringRef key, int64_t most) -> unsigned {
    if (!accept(key))
      return 0;
    const int64_t bits = integer();
    return require(bits >= 1 && bits <= most,
                   argument.name + " is not " + key + " to 1 to " + Twine(most) + " bits")
               ? bits
               : 0;
  };
  auto allOf = [](unsigned bits) { return Range{0, (int64_t{1} << bits) - 1}; };
  argument.compressed =
      bitsAfter("compressed", std::min<int64_t>(argument.width.bits, maxCompressedBits));
  argument.packed = bitsAfter("packed", argument.width.bits);
  require(!argument.isEncoded() || (!argument.companions && !argument.cacheOf),
          argument.name +
              " is compressed or packed, and so can have no companions and be no cache");
  require(!argument.compressed || argument.range == allOf(argument.compressed),
          "the range of " + argument.name + " is not that of its compressed words");
  require(!argument.packed || (!isInput && !argument.compressed) ||
              allOf(argument.packed).contains(argument.range),
          "the range of " + argument.name + " does not fit its packed bits");
}

Argument Reader::readArgument(bool isInput) {
  Argument argument;
  argument.name = text();
  require(!argument.name.empty() &&
              all_of(argument.name, [](char c) { return c > ' ' && c < 127; }),
          "an argument's name is empty or not printable");
  readRange(argument);
  argument.scale = contract.field.reduce(integer("scale"));
  require(contract.field.isUnit(argument.scale),
          "the scale of " + argument.name + " has no inverse mod q");
  argument.basis = readBasis();
  readOrder(argument);
  if (accept("count")) {
    const int64_t count = integer();
    require(count >= 1 && count <= maxCount,
            "the count of " + argument.name + " is not from 1 to " + Twine(maxCount));
    argument.count = count;
  }
  if (accept("companions"))
    argument.companions = argument.width.wrap(integer());
  cached.emplace_back();
  if (accept("cache")) {
    cached.back() = text();
    argument.cacheOf = 0;
    require(!argument.basis.radices.empty() || contract.ring.tail().size() == 1,
            "the cache " + argument.name + " has no leaves of the form x^d - w");
    require(argument.length() != 0, "the cache " + argument.name + " has leaves of degree 1");
    argument.isPaired = accept("paired");
    require(!argument.isPaired ||
                (!argument.basis.radices.empty() && argument.basis.radices.back() == 2),
            "the leaves of the cache " + argument.name + " do not come in pairs");
  }
  readEncoding(argument, isInput);
  close();
  return argument;
}

unsigned Reader::findInput(StringRef name) {
  auto isNamed = [&](const Argument &input) { return input.name == name; };
  const auto input = find_if(contract.inputs, isNamed);
  return require(count_if(contract.inputs, isNamed) == 1,
                 "\"" + name + "\" is not the name of exactly one input") &&
                 require(!input->cacheOf, name + " is a cache, and stands for no element")
             ? input - contract.inputs.begin()
             : 0;
}

void Reader::linkCaches() {
  for (auto [input, name] : zip(contract.inputs, cached)) {
    if (!input.cacheOf)
      continue;
    input.cacheOf = findInput(name);
    require(input.count == contract.inputs[*input.cacheOf].count,
            input.name + " and " + name + " have different counts");
  }
  for (const auto &[output, name] :
       zip(contract.outputs, drop_begin(cached, contract.inputs.size())))
    require(!output.cacheOf || name == output.name, "an output can only be a cache of itself");
}

Formula Reader::readInput(StringRef name, std::optional<int64_t> index) {
  const unsigned input = findInput(name);
  const int64_t count = contract.inputs[input].count;
  require(index || count == 1, name + " has several polynomials, and needs \"at\"");
  require(!index || (*index >= 0 && *index < count), name + " has no such polynomial");
  return {Formula::Input, input, unsigned(index.value_or(0))};
}

Formula Reader::readOperation(unsigned depth) {
  const StringRef sign = text();
  const auto kind = StringSwitch<std::optional<Formula::Kind>>(sign)
                        .Case("at", Formula::Input)
                        .Case("+", Formula::Sum)
                        .Case("-", Formula::Difference)
                        .Case("*", Formula::Product)
                        .Case("times", Formula::Multiple)
                        .Case("inverse", Formula::Inverse)
                        .Case("monomial", Formula::Monomial)
                        .Default(std::nullopt);
  if (!require(kind.has_value(), "unknown operation \"" + sign + "\""))
    return {};
  if (kind == Formula::Input) {
    const StringRef name = text();
    const int64_t index = integer();
    return close() ? readInput(name, index) : Formula{};
  }

  Formula formula{*kind};
  if (kind == Formula::Multiple || kind == Formula::Monomial)
    formula.factor = integer();
  if (kind == Formula::Monomial) {
    const int64_t power = integer();
    require(power >= 0 && power < contract.ring.n, "a power of x is not from 0 to n - 1");
    formula.power = power;
    close();
    return formula;
  }
  const Metadata *left = next();
  const Metadata *right = kind == Formula::Multiple || kind == Formula::Inverse ? left : next();
  if (kind == Formula::Inverse) {
    formula.basis = readBasis();
    require(contract.field.q == 2 || !contract.field.isPowerOfTwo(), "an inverse needs a prime q");
    require(contract.ring.n <= maxInvertedDegree * formula.basis.blocks(),
            "an inverse needs leaves of degree 1 to " + Twine(maxInvertedDegree));
  }
  close();
  formula.x = readFormula(left, depth + 1);
  formula.y = readFormula(right, depth + 1);
  return formula;
}

unsigned Reader::readFormula(const Metadata *node, unsigned depth) {
  if (const auto known = formulas.find(node); known != formulas.end())
    return known->second;
  const auto *name = dyn_cast_or_null<MDString>(node);
  clause = dyn_cast_or_null<MDTuple>(node);
  position = 0;
  if (!require(name || clause, "the function is malformed") ||
      !require(depth < maxFormulaDepth && contract.function.size() < maxFormulas,
               "the function is too large, or contains itself"))
    return 0;
  Formula formula = name ? readInput(name->getString(), std::nullopt) : readOperation(depth);
  contract.function.push_back(std::move(formula));
  return formulas[node] = contract.function.size() - 1;
}

void Reader::readFunction() {
  const ArrayRef<MDOperand> expressions = clause->operands().drop_front();
  size_t polynomials = 0;
  for (const Argument &output : contract.outputs)
    polynomials += output.count;
  if (require(expressions.size() == polynomials,
              "the function needs one expression for each output polynomial"))
    for (const MDOperand &expression : expressions)
      contract.results.push_back(readFormula(expression, 0));
}

Expected<Contract> Reader::read(const MDNode &node) {
  const ArrayRef<MDOperand> clauses = node.operands();
  if (require(clauses.size() >= 4, "it needs a ring, an input, an output and a function") &&
      require(clauses.size() <= maxArrays + 2, "it has over " + Twine(maxArrays) + " arrays") &&
      open(clauses.front(), "ring")) {
    readRing();
    // The first array is an input, the last an output, and no input follows an output.
    const ArrayRef<MDOperand> arrays = clauses.drop_front().drop_back();
    for (const MDOperand &array : arrays) {
      const bool isInput =
          &array == arrays.begin() ||
          (&array != &arrays.back() && contract.outputs.empty() && kindOf(array) != "output");
      if (open(array, isInput ? "input" : "output"))
        (isInput ? contract.inputs : contract.outputs).push_back(readArgument(isInput));
    }
    if (open(clauses.back(), "function")) {
      linkCaches();
      readFunction();
    }
  }
  if (!fault.empty())
    return createStringError(fault);
  return std::move(contract);
}

} // namespace

Expected<Contract> readContract(const MDNode &node) { return Reader().read(node); }

Expected<Signature> readCall(const MDNode *node, const Contract &contract) {
  if (!node)
    return plainSignature(contract);
  const ArrayRef<MDOperand> fields = node->operands();
  const auto *alignment =
      fields.empty() ? nullptr : mdconst::dyn_extract_or_null<ConstantInt>(fields.back());
  if (!alignment || !alignment->getType()->isIntegerTy(64) ||
      !all_of(fields.drop_back(),
              [](const MDOperand &field) { return isa_and_nonnull<MDString>(field); }))
    return createStringError("a call is some strings and then an i64");
  SmallVector<StringRef> items;
  for (const MDOperand &field : fields.drop_back())
    items.push_back(cast<MDString>(field)->getString());
  return readSignature(items, alignment->getSExtValue(), contract);
}

} // namespace bfly::verify
