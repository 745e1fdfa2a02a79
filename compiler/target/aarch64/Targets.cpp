// Puts the NEON target together.

#include "target/aarch64/AArch64.h"
#include "target/aarch64/LongProducts.h"
#include "target/aarch64/Tables.h"

namespace bfly::aarch64 {

const Architecture &architecture() {
  static const Target neon{.name = "neon",
                           .platform = &platform(),
                           .vectorBits = registerBits,
                           .leastVectorBits = registerBits,
                           .registers = 32,
                           .plansRegisters = true,
                           .units = units(),
                           .instructions = instructions(),
                           .broadcasts = {{{16}, {{Permute}}}, {{32}, {{Permute}}}},
                           .doubleWords = {{{16}}, {{32}}},
                           .shuffles = shuffles(),
                           .offerShuffles = offerShuffles,
                           .rewrite = useLongProducts};
  static const Architecture aarch64{{&neon}, &neon, cpus()};
  return aarch64;
}

} // namespace bfly::aarch64
