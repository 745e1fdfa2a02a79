// Puts the three x86 targets together.

#include "target/x86/EvenProducts.h"
#include "target/x86/Tables.h"
#include "target/x86/X86.h"

namespace bfly::x86 {
namespace {

Target makeTarget(llvm::StringRef name, Level level, llvm::StringRef features,
                  void (*rewrite)(Loop &)) {
  return {.name = name,
          .platform = &platform(),
          .features = features,
          .vectorBits = segmentBits << level,
          .leastVectorBits = segmentBits,
          .registers = level == Avx512 ? 32U : 16U,
          .plansRegisters = level != Sse2,
          .units = units(),
          .instructions = instructions(level),
          // The load unit spreads 32-bit words by itself.
          .broadcasts = {{{16}, {{Shuffle}}}},
          .shuffles = shuffles(level),
          .offerShuffles = offerShuffles,
          .rewrite = rewrite};
}

} // namespace

const Target &avx512() {
  static const Target target = makeTarget("avx512", Avx512, "+avx2,+avx512f,+avx512bw,+avx512vl",
                                          [](Loop &loop) { splitHighProducts(loop, Avx512); });
  return target;
}

const Target &avx2() {
  static const Target target =
      makeTarget("avx2", Avx2, "+avx2", [](Loop &loop) { splitHighProducts(loop, Avx2); });
  return target;
}

const Target &portable() {
  static const Target target = makeTarget("portable", Sse2, "", nullptr);
  return target;
}

const Architecture &architecture() {
  static const Architecture x86{{&avx512(), &avx2(), &portable()}, &avx2(), cpus()};
  return x86;
}

} // namespace bfly::x86
