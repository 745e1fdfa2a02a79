// The C text of each word operation and shuffle, free of undefined behaviour and of branches.

#include "output/c/Vectors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bfly {
namespace {

// In these texts $ is the prefix, @B the bits of a word, @W twice that, and @L the lanes.

constexpr llvm::StringLiteral types = R"(typedef uint@B_t $word;
typedef uint@W_t $wide;
typedef int@W_t $signed;
typedef struct {
  $word lane[@L];
} $t;

)";

constexpr llvm::StringLiteral reading = R"(static inline $signed $read($word x) {
  const union {
    $word bits;
    int@B_t value;
  } both = {x};
  return both.value;
}
)";

constexpr llvm::StringLiteral zero =
    R"(/* Whatever could be a mask or a single bit is combined with this, and so is what it is made from.
 * No compiler can then tell that it compares or selects, and use a branch. */
static const volatile $wide $zero = 0;
)";

constexpr llvm::StringLiteral below = R"(/* All ones if x < y, and otherwise 0. */
static inline $word $below($signed x, $signed y, $wide zero) {
  return ($word)(0 - ((($wide)(x - y) ^ zero) >> (@W - 1))) ^ ($word)zero;
}
)";

constexpr llvm::StringLiteral halves = R"(#if defined(__thumb__) && !defined(__thumb2__)
#define $BY_HALVES
/* Thumb-1 has no 64-bit product, and the library's routine for one branches on its carry. */
static inline $wide $by_halves($word a, $word b, $wide zero) {
  const $word a0 = (a & 0xffff) ^ ($word)zero, a1 = (a >> 16) ^ ($word)zero;
  const $word b0 = (b & 0xffff) ^ ($word)zero, b1 = (b >> 16) ^ ($word)zero;
  const $word low = a0 * b0, first = a1 * b0 + (low >> 16), second = a0 * b1 + (first & 0xffff);
  return ($wide)(a1 * b1 + (first >> 16) + (second >> 16)) << 32 | a * b;
}
#endif
)";

/// The whole product of two words, as a compiler has it, and from halves of 32-bit words.
struct Product {
  llvm::StringLiteral name, direct, fromHalves;
};
constexpr Product products[] = {
    {"product", "($wide)a * b", "$by_halves(a, b, zero)"},
    {"signed_product", "($wide)($read(a) * $read(b))",
     "$by_halves(a, b, zero) - ((($wide)((0 - ((a ^ ($word)zero) >> 31)) ^ ($word)zero) & b) << "
     "32) -\n"
     "         ((($wide)((0 - ((b ^ ($word)zero) >> 31)) ^ ($word)zero) & a) << 32)"},
};

std::string definitionOf(const Product &product, WordType word) {
  std::string body = "  (void)zero;\n  return " + product.direct.str() + ";\n";
  if (word.bits == 32)
    body = "#ifdef $BY_HALVES\n  return " + product.fromHalves.str() + ";\n#else\n" + body +
           "#endif\n";
  return "static inline $wide $" + product.name.str() + "($word a, $word b, $wide zero) {\n" +
         body + "}\n";
}

constexpr llvm::StringLiteral pick = R"(static inline $word $pick($word mask, $word x, $word y) {
  return ($word)(y ^ (mask & (x ^ y)));
}
)";

constexpr llvm::StringLiteral clamp =
    R"(static inline $word $clamp($signed x, $signed low, $signed high, $wide zero) {
  const $word raised = $pick($below(x, low, zero), ($word)low, ($word)x);
  return $pick($below(high, x, zero), ($word)high, raised);
}
)";

/// The result, before it is cut to a word.
llvm::StringRef expressionOf(WordOp op) {
  switch (op) {
  case WordOp::Add:
    return "($wide)a + b";
  case WordOp::Sub:
    return "($wide)a - b";
  case WordOp::AddSaturated:
    return "$clamp($read(a) + $read(b), INT@B_MIN, INT@B_MAX, zero)";
  case WordOp::SubSaturated:
    return "$clamp($read(a) - $read(b), INT@B_MIN, INT@B_MAX, zero)";
  case WordOp::AddUnsignedSaturated:
    return "$clamp(($signed)a + b, 0, UINT@B_MAX, zero)";
  case WordOp::SubUnsignedSaturated:
    return "$clamp(($signed)a - b, 0, UINT@B_MAX, zero)";
  case WordOp::MulLow:
    return "1u * a * b";
  case WordOp::MulHigh:
    return "($word)($signed_product(a, b, zero) >> @B) ^ ($word)zero";
  case WordOp::MulHighUnsigned:
    return "($word)($product(a, b, zero) >> @B) ^ ($word)zero";
  case WordOp::MulHighRounded:
    return "($word)((($signed_product(a, b, zero) >> (@B - 2)) + 1) >> 1) ^ ($word)zero";
  case WordOp::MulDoubled:
  case WordOp::MulDoubledRounded:
  case WordOp::ShiftRightRounded:
    llvm_unreachable("the portable target has no row for these");
  case WordOp::ShiftLeft:
    return "($word)(1u * a << distance) ^ ($word)zero";
  case WordOp::ShiftRight:
    return "(($word)(a ^ zero) >> distance) ^ ($word)zero";
  case WordOp::ShiftRightSigned:
    return "($word)(($wide)$read(($word)(a ^ zero)) >> distance) ^ ($word)zero";
  case WordOp::And:
    return "(a & b) ^ ($word)zero";
  case WordOp::Or:
    return "a | b";
  case WordOp::Xor:
    return "a ^ b";
  case WordOp::Min:
    return "$pick($below($read(a), $read(b), zero), a, b)";
  case WordOp::Max:
    return "$pick($below($read(a), $read(b), zero), b, a)";
  case WordOp::MinUnsigned:
    return "$pick($below(a, b, zero), a, b)";
  case WordOp::MaxUnsigned:
    return "$pick($below(a, b, zero), b, a)";
  case WordOp::Greater:
    return "$below($read(b), $read(a), zero)";
  case WordOp::Equal:
    return "$below(a ^ b, 1, zero)";
  }
  llvm_unreachable("every operation has a case");
}

} // namespace

std::string CVectors::substitute(llvm::StringRef text) const {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] == '@') {
      const char key = text[++at];
      result += std::to_string(key == 'L' ? lanes : key == 'W' ? 2 * word.bits : word.bits);
    } else {
      result += text[at] == '$' ? prefix : std::string{text[at]};
    }
  return result;
}

std::string CVectors::define(const std::string &name, const std::string &text) {
  if (!llvm::is_contained(names, name)) {
    names.push_back(name);
    functions += substitute(text) + "\n";
  }
  return prefix + name;
}

bool CVectors::takesZero(WordOp op) { return expressionOf(op).contains("zero"); }

std::string CVectors::hiddenZero() { return define("zero", zero.str()); }

std::string CVectors::operation(WordOp op) {
  const llvm::StringRef expression = expressionOf(op);
  const bool clamps = expression.contains("$clamp");
  if (expression.contains("$read") || expression.contains("$signed_product"))
    define("read", reading.str());
  if (clamps || expression.contains("$below"))
    define("below", below.str());
  for (const Product &product : products)
    if (expression.contains("$" + product.name.str())) {
      if (word.bits == 32)
        define("by_halves", halves.str());
      define(product.name.str(), definitionOf(product, word));
    }
  if (clamps || expression.contains("$pick"))
    define("pick", pick.str());
  if (clamps)
    define("clamp", clamp.str());
  const std::string name = info(op).name.str();
  return define(name, "static inline $word $" + name + "($word a, " +
                          (info(op).family == WordOpInfo::Shift ? "int distance" : "$word b") +
                          (takesZero(op) ? ", $wide zero" : "") + ") {\n  return ($word)(" +
                          expression.str() + ");\n}\n");
}

std::string CVectors::shuffle(llvm::ArrayRef<int> mask, unsigned used) {
  llvm::SmallVector<std::string, 8> picks;
  for (unsigned picked : mask)
    picks.push_back((picked < used ? "a.lane[" : "b.lane[") + std::to_string(picked % used) + "]");
  const std::string list = llvm::join(picks, ", ");
  const size_t number = shuffles.try_emplace(list, shuffles.size()).first->second;
  const std::string name = "shuffle" + std::to_string(number);
  std::string text = "static inline $t $" + name + "($t a, $t b) {\n";
  for (const char *input : {"a", "b"})
    if (!llvm::StringRef(list).contains(std::string(input) + "."))
      text += std::string("  (void)") + input + ";\n";
  return define(name, text + "  return ($t){{" + list + "}};\n}\n");
}

std::string CVectors::shuffleBytes(llvm::ArrayRef<int> mask) {
  const int size = word.bits / 8;
  std::vector<std::string> picks;
  for (; !mask.empty(); mask = mask.drop_front(size)) {
    std::vector<std::string> parts;
    for (auto [place, byte] : llvm::enumerate(mask.take_front(size)))
      if (byte >= 0)
        parts.push_back(llvm::formatv("(a.lane[{0}] >> {1} & 255u) << {2}", byte / size,
                                      byte % size * 8, 8 * place));
    picks.push_back(parts.empty() ? "0" : "($word)(" + llvm::join(parts, " | ") + ")");
  }
  const std::string list = llvm::join(picks, ",\n               ");
  const std::string name =
      "shuffle" + std::to_string(shuffles.try_emplace(list, shuffles.size()).first->second);
  return define(name,
                "static inline $t $" + name + "($t a) {\n  return ($t){{" + list + "}};\n}\n");
}

std::string CVectors::accessBytes(const Instruction &instruction) {
  const std::string count = std::to_string(instruction.bytes);
  const std::string each = "  for (int i = 0; i < " + count + "; ++i)\n    ";
  if (instruction.kind == Instruction::Store)
    return define("store_bytes" + count,
                  "static inline void $store_bytes" + count + "(uint8_t *to, $t a) {\n" + each +
                      "to[i] = (uint8_t)(a.lane[i / (@B / 8)] >> i % (@B / 8) * 8);\n}\n");
  return define(
      "load_bytes" + count,
      "static inline $t $load_bytes" + count + "(const uint8_t *from) {\n  $t a = {{0}};\n" + each +
          "a.lane[i / (@B / 8)] |= ($word)(($wide)from[i] << i % (@B / 8) * 8);\n  return a;\n}\n");
}

std::string CVectors::functionFor(const Instruction &instruction) {
  if (instruction.bytes != 0)
    return accessBytes(instruction);
  const unsigned used = instruction.type.lanes;
  const std::string count = std::to_string(used), part = used == lanes ? "" : count;
  const std::string each = "  for (int i = 0; i < " + count + "; ++i)\n    ";
  auto reader = [&](const std::string &name, const char *index) {
    return define(name, "static inline $t $" + name + "(const $word *from) {\n  $t a = {{0}};\n" +
                            each + "a.lane[i] = from[" + index + "];\n  return a;\n}\n");
  };
  switch (instruction.kind) {
  case Instruction::Load:
  case Instruction::Constant:
    return reader("load" + part, "i");
  case Instruction::Broadcast:
    return reader("broadcast" + part, "0");
  case Instruction::Store:
    return define("store" + part, "static inline void $store" + part + "($word *to, $t a) {\n" +
                                      each + "to[i] = a.lane[i];\n}\n");
  case Instruction::Shuffle:
    return shuffle(instruction.mask, used);
  case Instruction::ByteShuffle:
    return shuffleBytes(instruction.mask);
  case Instruction::Check:
    checks = true;
    return define("check" + part,
                  "static void $check" + part +
                      "($t a, $word least, $word span, const char *message) {\n" + each +
                      "if (($word)(a.lane[i] - least) > span) {\n      fputs(message, stderr);\n"
                      "      abort();\n    }\n}\n");
  default:
    llvm_unreachable("arithmetic and carries need no function on vectors");
  }
}

std::string CVectors::zeroTest() {
  hiddenZero();
  define("below", below.str());
  return define("has_zero", R"(static int $has_zero(const $word *words, long count) {
  const $wide zero = $zero;
  $word found = 0;
  for (long i = 0; i < count; ++i)
    found |= $below(words[i], 1, zero);
  return (int)(found & 1);
}
)");
}

std::string CVectors::definitions() const {
  return std::string("#include <stdint.h>\n") +
         (checks ? "#include <stdio.h>\n#include <stdlib.h>\n\n" : "\n") + substitute(types) +
         functions;
}

} // namespace bfly
