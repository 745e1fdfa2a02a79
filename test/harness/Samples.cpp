#include "harness/Samples.h"

#include "harness/Random.h"

#include <algorithm>
#include <cstdlib>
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

/// The first prime that is 1 mod `modulus`, going from `start` in the direction of `step`; 0 if
/// there is none within a word.
int nearestPrime(int start, int step, int modulus) {
  for (int q = start; q > 1 && q < 1 << 16; q += step)
    if ((q - 1) % modulus == 0 && oracle::isPrime(q))
      return q;
  return 0;
}

/// As likely to have any one bit length as any other, or nearly all would lie above 2^13.
int drawPrime(Random &random, int modulus) {
  for (;;) {
    int start = random.between(1, 2 << random.between(6, 15));
    if (int q = nearestPrime(std::max(start, 2), 1, modulus))
      return q;
  }
}

/// Exactly `count` values, anywhere in a signed or an unsigned word, and often at its very end.
Range drawWindow(Random &random, int count) {
  Range word = random.oneIn(2) ? AnyWord : AnyUnsignedWord;
  int last = word.hi - count + 1;
  int lo = random.oneIn(2) ? random.between(word.lo, last) : random.oneIn(2) ? word.lo : last;
  return {lo, lo + count - 1};
}

std::optional<Range> drawOutputRange(Random &random, int q) {
  switch (random.between(0, 7)) {
  case 0:
    return std::nullopt;
  case 1:
    return AnyWord;
  case 2:
    return AnyUnsignedWord;
  case 3:
    return Range{-(q / 2), (q - 1) / 2};
  case 4:
    return Range{1, q};
  case 5:
    return drawWindow(random, random.between(q, std::min(3 * q, 1 << 16)));
  default:
    return drawWindow(random, q);
  }
}

/// Unlike an output range, it may hold fewer than q values.
std::optional<Range> drawInputRange(Random &random, int q) {
  switch (random.between(0, 5)) {
  case 0:
    return Range{-random.between(0, 4), random.between(1, 4)};
  case 1:
    return drawWindow(random, random.between(1, 1 << random.between(1, 16)));
  default:
    return drawOutputRange(random, q);
  }
}

Parameters drawContract(Random &random, const std::string &name, int q, int n) {
  Parameters set{name, {q, n, random.oneIn(2)}};
  int levels = oracle::maxLevels(set.ring);
  // Leaves are multiplied in quadratic time, so a large ring gives up only a few levels.
  if (random.oneIn(3))
    set.levels = levels = random.between(n > 256 ? std::max(levels - 3, 0) : 0, levels);
  if (levels > 0 && random.oneIn(2))
    set.root = random.pick(oracle::roots(set.ring, levels));
  set.input = drawInputRange(random, q);
  if (random.oneIn(2))
    set.secondInput = drawInputRange(random, q);
  set.output = drawOutputRange(random, q);
  set.nttInput = drawInputRange(random, q);
  set.nttOutput = drawOutputRange(random, q);
  set.anyOrder = random.oneIn(3);
  return set;
}

int setting(const char *variable, int otherwise) {
  const char *text = std::getenv(variable);
  return text && *text ? std::stoi(text) : otherwise;
}

} // namespace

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
    sets.push_back(drawContract(random, name + "_drawn", q, 16 << random.between(0, 3)));
  }
  // Only mod 2 are a word's signed and unsigned readings congruent.
  sets.push_back({.name = "q2_unsigned", .ring = {2, 32}, .output = Range{51181, 51185}});
  return sets;
}

std::vector<Parameters> everySize() {
  std::vector<Parameters> sets;
  for (int n = 2; n <= 16384; n *= 2) {
    Random random(n);
    int q = drawPrime(random, std::min(2 * n, 4096));
    sets.push_back(drawContract(random, 'n' + std::to_string(n), q, n));
  }
  // No prime in a word splits further than the first, or less far than the second.
  sets.push_back({"most_levels", {40961, 16384, true}});
  sets.push_back({"no_levels", {65519, 1024}});
  return sets;
}

std::vector<Parameters> seededSample() {
  Random random(setting("BFLY_SEED", 1));
  std::vector<Parameters> sets;
  for (int i = 0, count = setting("BFLY_SAMPLES", 32); i < count; ++i) {
    int bits = random.between(1, 9);
    int q = drawPrime(random, random.oneIn(2) ? 2 << bits : 1 << random.between(0, bits));
    sets.push_back(drawContract(random, "draw" + std::to_string(i), q, 1 << bits));
  }
  return sets;
}

} // namespace harness
