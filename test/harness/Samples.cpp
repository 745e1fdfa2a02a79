#include "harness/Samples.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace harness {
namespace {

/// The arithmetic that fits a word differs for a q above one of these and a q that is not.
constexpr int Thresholds[] = {
    181,       // A product of two residues fits a signed word,
    255,       // or an unsigned one,
    363,       // or does so once both are centred.
    1 << 13,   // A signed word holds 4 q,
    65536 / 6, // or 3 q,
    1 << 14,   // or 2 q,
    65536 / 3, // or 3/2 q,
    1 << 15,   // or q.
};

int modulusBits(int bits) { return bits == 16 ? 16 : 30; }

/// As likely to have any one bit length as any other, or nearly all would lie near the limit.
int drawPrime(Random &random, int modulus, int bits = 16) {
  for (;;) {
    int length = random.between(bits == 16 ? 7 : 13, modulusBits(bits));
    if (int q = nearestPrime(random.between(2, 1 << length), 1, modulus, bits))
      return q;
  }
}

/// Exactly `count` values, anywhere in a signed or an unsigned word, and often at its very end.
Range drawWindow(Random &random, int64_t count, int bits) {
  Range word = random.oneIn(2) ? signedWord(bits) : unsignedWord(bits);
  int64_t last = word.hi - count + 1;
  int64_t lo = random.oneIn(2) ? random.between(word.lo, last) : random.pick({word.lo, last});
  return {lo, lo + count - 1};
}

Parameters drawContract(Random &random, const std::string &name, const Ring &ring, int bits = 16) {
  Parameters set{.name = name, .ring = ring, .bits = bits};
  set.input = drawInputRange(random, ring.q, bits);
  if (random.oneIn(2))
    set.secondInput = drawInputRange(random, ring.q, bits);
  set.output = drawOutputRange(random, ring.q, bits);
  if (!set.hasTransforms())
    return set;

  int levels = oracle::maxLevels(ring);
  // Leaves are multiplied in quadratic time, so a large ring gives up only a few levels.
  if (random.oneIn(3))
    set.levels = levels = random.between(ring.n > 256 ? std::max(levels - 3, 0) : 0, levels);
  if (levels > 0 && random.oneIn(2))
    set.root = random.pick(oracle::roots(ring, levels));
  set.nttInput = drawInputRange(random, ring.q, bits);
  set.nttOutput = drawOutputRange(random, ring.q, bits);
  set.anyOrder = random.oneIn(3);
  return set;
}

Parameters drawBinomial(Random &random, const std::string &name, int q, int n) {
  return drawContract(random, name, {q, n, random.pick({Negacyclic, Cyclic})});
}

/// Powers of 2 and 3, and at times another factor, which stays in the leaves.
int drawSmoothSize(Random &random) {
  for (;;) {
    int n = random.pick({1, 3, 3, 9, 27}) << random.between(0, 6);
    n *= random.pick({1, 1, 1, 5, 7});
    if (n >= 2 && n <= 400)
      return n;
  }
}

/// Any of the four. A trinomial rounds n up.
Ring drawKind(Random &random, int q, int n) {
  oracle::Kind kind = random.pick({Negacyclic, Cyclic, Trinomial, Prime});
  return {q, kind == Trinomial ? n + n % 2 : n, kind};
}

int drawAnySize(Random &random) { return random.between(2, 4 << random.between(0, 6)); }

/// A prime with the roots for all the levels of a ring of this size, or for only some of them.
int drawFriendlyPrime(Random &random, int n, int bits = 16) {
  return drawPrime(random, std::gcd(6 * n, random.oneIn(3) ? 72 : 128 * 81), bits);
}

} // namespace

int nearestPrime(int start, int step, int modulus, int bits) {
  for (int q = start; q > 1 && q < 1 << modulusBits(bits); q += step)
    if ((q - 1) % modulus == 0 && oracle::isPrime(q))
      return q;
  return 0;
}

std::optional<Range> drawOutputRange(Random &random, int q, int bits) {
  switch (random.between(0, 7)) {
  case 0:
    return std::nullopt;
  case 1:
    return signedWord(bits);
  case 2:
    return unsignedWord(bits);
  case 3:
    return Range{-(q / 2), (q - 1) / 2};
  case 4:
    return Range{1, q};
  case 5:
    return drawWindow(random, random.between(q, std::min(3L * q, 1L << bits)), bits);
  default:
    return drawWindow(random, q, bits);
  }
}

std::optional<Range> drawInputRange(Random &random, int q, int bits) {
  switch (random.between(0, 5)) {
  case 0:
    return Range{-random.between(0, 4), random.between(1, 4)};
  case 1:
    return drawWindow(random, random.between(1, 1L << random.between(1, bits)), bits);
  default:
    return drawOutputRange(random, q, bits);
  }
}

std::vector<Parameters> boundaryPrimes() {
  // The very nearest primes seldom split, so the nearest with six levels join them.
  std::set<int> primes{2, 3, 5};
  for (int modulus : {1, 128}) {
    for (int threshold : Thresholds)
      primes.insert(
          {nearestPrime(threshold, -1, modulus), nearestPrime(threshold + 1, 1, modulus)});
    primes.insert(nearestPrime(UINT16_MAX, -1, modulus));
  }
  primes.erase(0);

  std::vector<Parameters> sets;
  for (int q : primes) {
    Random random(q);
    std::string name = 'q' + std::to_string(q);
    sets.push_back({name, {q, 64}});
    sets.push_back(drawBinomial(random, name + "_drawn", q, 16 << random.between(0, 3)));
  }
  // Only mod 2 are a word's signed and unsigned readings congruent.
  sets.push_back({.name = "q2_unsigned", .ring = {2, 32}, .output = Range{51181, 51185}});
  // In 32 bits, a signed word holds 4 q up to 2^29, and q ends at 2^30.
  for (int q : {nearestPrime(1 << 29, -1, 64, 32), nearestPrime(1 << 29, 1, 64, 32),
                nearestPrime((1 << 30) - 1, -1, 64, 32)})
    sets.push_back({.name = 'q' + std::to_string(q), .ring = {q, 32}, .bits = 32});
  return sets;
}

std::vector<Parameters> everySize() {
  std::vector<Parameters> sets;
  for (int n = 2; n <= 2048; n *= 2) {
    Random random(n);
    int q = drawPrime(random, std::min(2 * n, 4096));
    sets.push_back(drawBinomial(random, 'n' + std::to_string(n), q, n));
  }
  // No prime in a word splits further than the first, or less far than the second.
  sets.push_back({"most_levels", {40961, 16384, Cyclic}});
  sets.push_back({"no_levels", {65519, 1024}});
  return sets;
}

Parameters drawPowerOfTwoSize(Random &random, const std::string &name) {
  int bits = random.between(1, 9);
  int q = drawPrime(random, random.oneIn(2) ? 2 << bits : 1 << random.between(0, bits));
  return drawBinomial(random, name, q, 1 << bits);
}

Parameters drawMixedRadix(Random &random, const std::string &name) {
  int n = drawSmoothSize(random);
  if ((n & (n - 1)) == 0)
    n *= 3;
  return drawBinomial(random, name, drawFriendlyPrime(random, n), n);
}

Parameters drawTrinomial(Random &random, const std::string &name) {
  int n = 2 * drawSmoothSize(random);
  return drawContract(random, name, {drawFriendlyPrime(random, n), n, Trinomial});
}

Parameters drawPrimeRing(Random &random, const std::string &name) {
  return drawContract(random, name, {drawPrime(random, 1), drawAnySize(random), Prime});
}

Parameters drawRootless(Random &random, const std::string &name) {
  int q = drawPrime(random, 1);
  return drawContract(random, name, drawKind(random, q, drawAnySize(random)));
}

Parameters drawPowerOfTwoModulus(Random &random, const std::string &name) {
  int q = 1 << random.between(2, 15);
  return drawContract(random, name, drawKind(random, q, drawAnySize(random)));
}

Parameters drawWideWords(Random &random, const std::string &name) {
  int n = random.oneIn(2) ? 2 << random.between(0, 7) : drawSmoothSize(random);
  int q = drawFriendlyPrime(random, n, 32);
  return drawContract(random, name, drawKind(random, q, n), 32);
}

} // namespace harness
