// Puts the three x86 targets together.

#include "target/x86/EvenProducts.h"
#include "target/x86/PairProducts.h"
#include "target/x86/Tables.h"
#include "target/x86/X86.h"

namespace bfly::x86 {
namespace {

void rewrite(Loop &loop, const Target &target) {
  usePairProducts(loop, target);
  useEvenProducts(loop, target);
}

Target makeTarget(llvm::StringRef name, Level level, llvm::StringRef features) {
  // C is written from the portable target, which therefore keeps to single words.
  const std::vector<DoubleWordRow> doubleWords{{{16}, true}, {{32}}};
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
          .doubleWords = level == Sse2 ? std::vector<DoubleWordRow>() : doubleWords,
          .packing = level == Sse2 ? PackingRows() : packingRows(),
          .shuffles = shuffles(level),
          .offerShuffles = offerShuffles,
          .rewrite = level == Sse2 ? nullptr : rewrite};
}

} // namespace

const Target &avx512() {
  static const Target target = makeTarget("avx512", Avx512, "+avx2,+avx512f,+avx512bw,+avx512vl");
  return target;
}

const Target &avx2() {
  static const Target target = makeTarget("avx2", Avx2, "+avx2");
  return target;
}

const Target &portable() {
  static const Target target = makeTarget("portable", Sse2, "");
  return target;
}

const Architecture &architecture() {
  static const Architecture x86{{&avx512(), &avx2(), &portable()}, &avx2(), cpus()};
  return x86;
}

} // namespace bfly::x86
