// The C text of each word operation, free of undefined behaviour and of branches, and of routines.

#include "output/scalar/Helpers.h"

#include "llvm/Support/FormatVariadic.h"

namespace bfly {
namespace {

using llvm::formatv;

// In these texts `name` stands for an entry's name. @S and @U are the signed and the unsigned word,
// @D is the signed double word, and @B and @W are the bits of a word and of a double word.

/// Definitions that are given whole.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> supports[] = {
    {"BFLY_INLINE", R"(#if defined(__GNUC__)
#define `BFLY_INLINE` static __inline__ __attribute__((always_inline))
#else
#define `BFLY_INLINE` static
#endif)"},
    {"checks",
     R"(/* This fails to compile unless >> keeps the sign, and a cast keeps the low bits. */
typedef char `checks`[-5 >> 1 == -3 && (@S)UINT@B_MAX == -1 ? 1 : -1];)"},
    {"zero",
     R"(/* Whatever could be a mask or a single bit is combined with this, and so is what it is made from.
 * No compiler can then tell that it compares or selects, and use a branch. */
static const volatile @S `zero` = 0;)"},
    {"hide", "`BFLY_INLINE` @S `hide`(@S x) { return (@S)(x ^ `zero`); }"},
    {"below", R"(/* All ones if x < y, and otherwise 0. */
`BFLY_INLINE` @S `below`(@D x, @D y) { return `hide`((@S)(((x - y) ^ `zero`) >> (@W - 1))); })"},
    {"pick", "`BFLY_INLINE` @S `pick`(@S mask, @S x, @S y) { return (@S)(y ^ (mask & (x ^ y))); }"},
    {"clamp", R"(`BFLY_INLINE` @S `clamp`(@D x, @D low, @D high) {
  return `pick`(`below`(high, x), (@S)high, `pick`(`below`(x, low), (@S)low, (@S)x));
})"},
};

/// In 32-bit words, these take the place of the plain high products.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> wideProducts[] = {
    {"mulhu", R"(`BFLY_INLINE` int32_t `mulhu`(int32_t x, int32_t y) {
#if defined(__thumb__) && !defined(__thumb2__)
  /* Thumb-1 has no 64-bit product, and the library's routine for one branches on its carry. */
  const uint32_t x0 = (uint32_t)`hide`(x & 0xffff), x1 = (uint32_t)`hide`(x >> 16 & 0xffff);
  const uint32_t y0 = (uint32_t)`hide`(y & 0xffff), y1 = (uint32_t)`hide`(y >> 16 & 0xffff);
  const uint32_t first = x1 * y0 + (x0 * y0 >> 16), second = x0 * y1 + (first & 0xffff);
  return (int32_t)(x1 * y1 + (first >> 16) + (second >> 16));
#else
  return (int32_t)((uint64_t)(uint32_t)x * (uint32_t)y >> 32);
#endif
})"},
    {"mulhi", R"(`BFLY_INLINE` int32_t `mulhi`(int32_t x, int32_t y) {
#if defined(__thumb__) && !defined(__thumb2__)
  return `sub`(`mulhu`(x, y), `add`(`sar`(x, 31) & y, `sar`(y, 31) & x));
#else
  return (int32_t)((int64_t)x * y >> 32);
#endif
})"},
};

/// The result of each operation on x and y, by its name in the language.
constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> operations[] = {
    {"add", "(@S)((@U)x + (@U)y)"},
    {"sub", "(@S)((@U)x - (@U)y)"},
    {"adds", "`clamp`((@D)x + y, INT@B_MIN, INT@B_MAX)"},
    {"subs", "`clamp`((@D)x - y, INT@B_MIN, INT@B_MAX)"},
    {"addus", "(@S)(`add`(x, y) | `below`(UINT@B_MAX, (@D)(@U)x + (@U)y))"},
    {"subus", "(@S)(`sub`(x, y) & `below`((@U)y, (@U)x))"},
    {"mullo", "(@S)(1u * (@U)x * (@U)y)"},
    {"mulhi", "(@S)((@D)x * y >> @B)"},
    {"mulhu", "(@S)((uint@W_t)(@U)x * (@U)y >> @B)"},
    {"mulhrs", "(@S)(((@D)x * y + (1 << (@B - 2))) >> (@B - 1))"},
    {"shl", "`hide`((@S)(1u * (@U)x << y))"},
    {"shr", "`hide`((@S)((@U)`hide`(x) >> y))"},
    {"sar", "`hide`((@S)(`hide`(x) >> y))"},
    {"and", "`hide`((@S)(x & y))"},
    {"or", "(@S)(x | y)"},
    {"xor", "(@S)(x ^ y)"},
    {"mins", "`pick`(`below`(x, y), x, y)"},
    {"maxs", "`pick`(`below`(x, y), y, x)"},
    {"minu", "`pick`(`below`((@U)x, (@U)y), x, y)"},
    {"maxu", "`pick`(`below`((@U)x, (@U)y), y, x)"},
    {"cmpgt", "`below`(y, x)"},
    {"cmpeq", "`below`((@U)(x ^ y), 1)"},
};

using Table = llvm::ArrayRef<std::pair<llvm::StringLiteral, llvm::StringLiteral>>;

/// Empty if the table has no such entry.
llvm::StringRef lookUp(Table table, llvm::StringRef key) {
  const auto *entry = llvm::find_if(table, [&](const auto &row) { return row.first == key; });
  return entry == table.end() ? "" : entry->second;
}

bool isHighProduct(WordOp op) {
  return info(op).family == WordOpInfo::Multiply && op != WordOp::MulLow;
}

} // namespace

Helpers::Helpers(CNames &globals, std::string module, WordType word)
    : word(word), type(word.cType(word.signedRange())), globals(globals),
      module(std::move(module)) {
  // In C++, and after <iso646.h>, the bitwise operations' own names are keywords.
  for (const auto &[key, unused] : llvm::concat<const Table::value_type>(supports, operations))
    names[key] =
        globals.fresh((llvm::is_contained({"and", "or", "xor"}, key) ? "bit_" : "") + key.str());
  define("checks");
}

std::string Helpers::substitute(llvm::StringRef rest) {
  const std::string bits = std::to_string(word.bits), wide = std::to_string(2 * word.bits);
  const std::map<char, std::string> meanings{
      {'S', type}, {'U', "u" + type}, {'D', "int" + wide + "_t"}, {'B', bits}, {'W', wide}};
  std::string result;
  for (; !rest.empty(); rest = rest.drop_front())
    if (rest.consume_front("@")) {
      result += meanings.at(rest[0]);
    } else if (rest.consume_front("`")) {
      result += define(rest.split('`').first);
      rest = rest.substr(rest.find('`'));
    } else {
      result += rest[0];
    }
  return result;
}

std::string Helpers::define(llvm::StringRef key) {
  if (defined.insert(key).second) {
    std::string definition = lookUp(supports, key).str();
    if (definition.empty() && word.bits == 32)
      definition = lookUp(wideProducts, key);
    if (definition.empty())
      definition = formatv("`BFLY_INLINE` @S `{0}`(@S x, @S y) {{\n  return {1};\n}", key,
                           lookUp(operations, key));
    definition = substitute(definition);
    text += definition + "\n\n";
  }
  return names.at(key);
}

std::string Helpers::apply(WordOp op, llvm::ArrayRef<std::string> operands,
                           std::optional<Word> constant) {
  const std::string call = define(info(op).name) + "(" + llvm::join(operands, ", ") + ")";
  // A high product by so small a constant has so few values that it may be a mask.
  const bool isTiny = constant && std::abs(word.read(*constant, word.signedRange())) < 4;
  return isHighProduct(op) && isTiny ? define("hide") + "(" + call + ")" : call;
}

std::string Helpers::literal(Word value) const {
  const int64_t number = word.read(value, word.signedRange());
  return number == word.signedRange().lo ? formatv("INT{0}_MIN", word.bits).str()
                                         : std::to_string(number);
}

/// A value with several users gets a name, and any other is written where it is used.
std::string Helpers::bodyOf(const Routine &routine, llvm::ArrayRef<std::string> parameters) {
  std::vector<unsigned> users(routine.nodes.size());
  for (const WordNode &node : routine.nodes)
    for (const unsigned operand : node.operands)
      ++users[operand];

  CNames locals = globals;
  const auto variable = routine.variableConstants();
  std::vector<std::string> values;
  std::vector<std::optional<Word>> constants(routine.nodes.size());
  std::string body;
  for (auto [index, node] : llvm::enumerate(routine.nodes)) {
    std::string &value = values.emplace_back();
    if (node.kind == WordNode::Input) {
      value = parameters[node.input];
    } else if (const auto *place = llvm::find(variable, index); place != variable.end()) {
      value = parameters[routine.inputs.size() + (place - variable.begin())];
    } else if (node.kind == WordNode::Constant) {
      constants[index] = static_cast<Word>(routine.formula.known(node.constant).value_or(0));
      value = literal(*constants[index]);
    } else {
      const unsigned x = node.operands[0], y = node.operands[1];
      value = apply(node.op, {values[x], values[y]}, constants[x] ? constants[x] : constants[y]);
      // So may a high product of another be.
      if (isHighProduct(node.op) && llvm::any_of(node.operands, [&](unsigned k) {
            return isHighProduct(routine.nodes[k].op);
          }))
        value = formatv("{0}({1})", define("hide"), value).str();
      if (users[index] > 1 || (users[index] == 1 && value.size() > 48)) {
        const std::string name = locals.fresh("t");
        body += formatv("  const {0} {1} = {2};\n", type, name, std::exchange(value, name));
      }
    }
  }
  for (auto [index, input] : llvm::enumerate(routine.inputs))
    if (llvm::none_of(routine.nodes, [k = index](const WordNode &node) {
          return node.kind == WordNode::Input && node.input == k;
        }))
      body += "  (void)" + parameters[index] + ";\n";
  return body + "  return " + values.back() + ";\n";
}

std::string Helpers::functionFor(const Routine &routine, int64_t q) {
  auto [entry, isNew] = routines.try_emplace(&routine);
  if (!isNew)
    return entry->second;
  entry->second = globals.fresh(module + "_" + routine.name);

  std::vector<std::string> parameters{"x", "y"};
  parameters.resize(routine.inputs.size());
  for (size_t number = 1; number <= routine.variableConstants().size(); ++number)
    parameters.push_back("c" + std::to_string(number));
  const std::string body = bodyOf(routine, parameters), start = define("BFLY_INLINE");
  text += formatv("/* The {0} {1}, mod {2}.{3} */\n{4} {5} {6}({5} {7}) {{\n{8}}\n\n",
                  toString(routine.kind), routine.name, q,
                  parameters.size() == routine.inputs.size()
                      ? ""
                      : " Each c is worked out from its constant " + routine.constantName + ".",
                  start, type, entry->second, llvm::join(parameters, ", " + type + " "), body);
  return entry->second;
}

std::string Helpers::definitions() const { return text; }

} // namespace bfly
