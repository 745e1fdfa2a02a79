#include "front/Template.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace bfly {

llvm::Expected<std::string> writeProgram(const ParameterSet &set) {
  WordType word;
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
  os << formatv("// Transforms and products in {0}.\nversion {1};\nmodule {2};\n\n", toString(ring),
                languageVersion, set.name);
  os << formatv("param q = {0};\nparam n = {1};\nring Rq = Z(q)[x] / (x^n {2} 1);\n\n", ring.q,
                ring.n, ring.kind == RingKind::Negacyclic ? "+" : "-");

  if (basis.levels == 0) {
    os << "// The ring is not split, so the transforms are the identity mod q.\n"
          "basis Hat = split(Rq, levels 0);\n"
          "transform forward: Rq -> Hat {}\n"
          "transform backward: Hat -> Rq {}\n\n";
  } else {
    os << formatv("// The root has order {0}, and splits the ring into {1} leaves of degree {2}.\n",
                  ring.rootOrder(basis.levels), 1U << basis.levels, ring.n >> basis.levels);
    os << formatv("basis Hat = split(Rq, levels {0}, root {1});\n", basis.levels, basis.root);
    os << "transform forward: Rq -> Hat { ct levels 0.." << basis.levels - 1 << "; }\n"
       << "transform backward: Hat -> Rq { gs levels " << basis.levels - 1 << "..0; }\n\n";
  }

  const char *order = set.anyOrder ? " order any" : "";
  os << "// An input's range is an assumption, and an output's is an obligation.\n"
     << "type In = Rq in " << input << ";\n"
     << "type Out = Rq in " << output << ";\n"
     << "type NttIn = Hat in " << nttInput << order << ";\n"
     << "type NttOut = Hat in " << nttOutput << order << ";\n\n"
     << "kernel ntt(a: In) -> NttOut = forward(a);\n"
     << "kernel intt(a: NttIn) -> Out = backward(a);\n"
     << "kernel basemul(a: NttIn, b: NttIn) -> NttOut = a * b;\n"
     << "kernel polymul(a: In, b: " << (second == input ? "In" : "Rq in " + second)
     << ") -> Out = backward(forward(a) * forward(b));\n";
  return text;
}

} // namespace bfly
