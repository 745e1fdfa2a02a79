// Checks a parameter set, and writes its ring, transforms and kernels as text.

#include "front/Template.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {
namespace {

/// "ct3 level 0; ct levels 1..5; "
std::string spellLevels(const Ring &ring, unsigned levels, bool forward) {
  const auto radices = ring.radices();
  auto suffix = [&](unsigned level) -> llvm::StringRef {
    if (level == 0 && ring.kind == RingKind::Trinomial)
      return "_trinomial";
    return radices[level] == 3 ? "3" : "";
  };
  std::string text;
  for (unsigned first = 0, last = 0; first < levels; first = ++last) {
    while (last + 1 < levels && suffix(last + 1) == suffix(first))
      ++last;
    std::string run = formatv(first == last ? "{0}{1} level {2}; " : "{0}{1} levels {2}..{3}; ",
                              forward ? "ct" : "gs", suffix(first), forward ? first : last,
                              forward ? last : first);
    text.insert(forward ? text.size() : 0, run);
  }
  return text;
}

} // namespace

void writeRing(llvm::raw_ostream &os, const Ring &ring, WordType word) {
  if (word.bits != WordType().bits)
    os << "word " << word.bits << ";\n";
  os << formatv("param q = {0};\nparam n = {1};\nring Rq = Z(q)[x] / ({2});\n\n", ring.q, ring.n,
                describePolynomial(ring.kind, "n", "(n/2)"));
}

void writeTransforms(llvm::raw_ostream &os, const Ring &ring, Basis basis) {
  if (basis.levels == 0) {
    os << "// The ring is not split, so the transforms are the identity mod q.\n"
          "basis Hat = split(Rq, levels 0);\n"
          "transform forward: Rq -> Hat {}\n"
          "transform backward: Hat -> Rq {}\n\n";
    return;
  }
  os << formatv("// The root has order {0}, and splits the ring into {1} leaves of degree {2}.\n",
                ring.rootOrder(basis.levels), ring.blocks(basis.levels), leafDegree(ring, basis));
  os << formatv("basis Hat = split(Rq, levels {0}, root {1});\n", basis.levels, basis.root);
  os << "transform forward: Rq -> Hat { " << spellLevels(ring, basis.levels, true) << "}\n"
     << "transform backward: Hat -> Rq { " << spellLevels(ring, basis.levels, false) << "}\n\n";
}

llvm::Expected<std::string> writeProgram(const ParameterSet &set) {
  const WordType word = set.word;
  BFLY_CHECK(checkIdentifier(set.name, {}));
  BFLY_TRY(Ring ring, makeRing(set.kind, set.q, set.n, word));
  BFLY_TRY(Basis basis, makeBasis(ring, set.levels, set.root));

  auto spell = [&](const std::optional<ParameterSet::Ends> &ends,
                   bool isOutput) -> llvm::Expected<std::string> {
    if (!ends)
      return "0..q-1";
    BFLY_TRY(Interval range, makeRange(ends->first, ends->second, word, {}));
    if (isOutput)
      BFLY_CHECK(checkOutputRange(range, ring, {}));
    return range == word.signedRange() ? "any" : toString(range);
  };
  BFLY_TRY(std::string input, spell(set.input, false));
  BFLY_TRY(std::string second, spell(set.secondInput ? set.secondInput : set.input, false));
  BFLY_TRY(std::string output, spell(set.output, true));
  BFLY_TRY(std::string nttInput, spell(set.nttInput, false));
  BFLY_TRY(std::string nttOutput, spell(set.nttOutput, true));

  std::string text;
  llvm::raw_string_ostream os(text);
  const bool splits = ring.kind != RingKind::Prime && ring.hasPrimeModulus();
  os << formatv("// {0} in {1}.\nversion {2};\nmodule {3};\n\n",
                splits ? "Transforms and products" : "Products", toString(ring), languageVersion,
                set.name);
  writeRing(os, ring, word);
  if (splits)
    writeTransforms(os, ring, basis);

  os << "// An input's range is an assumption, and an output's is an obligation.\n"
     << "type In = Rq in " << input << ";\n"
     << "type Out = Rq in " << output << ";\n";
  const char *order = set.anyOrder ? " order any" : "";
  if (splits)
    os << "type NttIn = Hat in " << nttInput << order << ";\n"
       << "type NttOut = Hat in " << nttOutput << order << ";\n\n"
       << "kernel ntt(a: In) -> NttOut = forward(a);\n"
       << "kernel intt(a: NttIn) -> Out = backward(a);\n"
       << "kernel basemul(a: NttIn, b: NttIn) -> NttOut = a * b;\n";
  else
    os << "\n// The ring does not split. The compiler multiplies in one that does, and comes "
          "back.\n";
  os << "kernel polymul(a: In, b: " << (second == input ? "In" : "Rq in " + second)
     << ") -> Out = " << (splits ? "backward(forward(a) * forward(b))" : "a * b") << ";\n";
  return text;
}

} // namespace bfly
