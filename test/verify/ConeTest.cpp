// Soundness of summaries: whatever is claimed about a random cone must hold when it is run.

#include "verify/Cone.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>

namespace bfly::verify {
namespace {

class Maker {
public:
  explicit Maker(unsigned seed) : random(seed) {}

  uint32_t prime() { return oneOf({2, 3, 5, 17, 257, 3329, 12289, 32749, 32771, 40961, 65521}); }
  int32_t within(Range range) {
    const int32_t inset = below(std::min(range.width(), 2) + 1);
    return oneOf({range.lo + inset, range.hi - inset, range.lo + below(range.width() + 1)});
  }

  /// A real routine or none, then random operations, then perhaps one random change.
  Cone make(int32_t q, unsigned leaves) {
    cone = {{}, leaves};
    for (unsigned leaf = 0; leaf < leaves; ++leaf)
      cone.gates.push_back({Gate::Leaf, Op::Add, 0, 0, range(q)});
    const int shape = below(6);
    addRoutine(shape, q, leaves - 1);
    for (int extra = shape > 3 ? 1 + below(4) : below(2); extra > 0; --extra) {
      const uint8_t last = cone.gates.size() - 1;
      const Op op = anyOp();
      const uint8_t other = isShift(op)     ? constant(oneOf({15, below(16)}))
                            : below(2) == 0 ? constant(word(q))
                                            : below(last + 1);
      if (isShift(op) || below(2) == 0)
        gate(op, last, other);
      else
        gate(op, other, last);
    }
    Gate &changed = cone.gates[below(cone.gates.size())];
    if (const Op op = anyOp(); changed.kind == Gate::Operation && !isShift(op) && below(2) == 0)
      changed.op = op;
    return cone;
  }

private:
  int32_t below(int32_t bound) { return random() % bound; }
  int32_t oneOf(std::initializer_list<int32_t> values) {
    return values.begin()[below(values.size())];
  }
  Op anyOp() { return Op(below(int(Op::GreaterU) + 1)); }
  int32_t word(int32_t q) {
    return oneOf({0, 1, -1, q, -q, q - 1, 255, 32767, -32768, below(wordCount)});
  }
  Range range(int32_t q) {
    const int32_t lo = oneOf({0, 0, 0, -1, -q / 2, -32768, 32767, below(wordCount) - 32768});
    const int32_t width = oneOf({0, 1, 3, q - 1, q - 1, q, 65535, below(300), below(wordCount)});
    return {lo, lo + width};
  }
  uint8_t constant(int16_t value) {
    cone.gates.push_back({Gate::Constant, Op::Add, 0, 0, {value, value}});
    return cone.gates.size() - 1;
  }
  uint8_t gate(Op op, uint8_t x, uint8_t y) {
    cone.gates.push_back({Gate::Operation, op, x, y});
    return cone.gates.size() - 1;
  }
  void subtractWithCarry(int32_t q, uint8_t x, uint8_t y) {
    const uint8_t difference = gate(Op::Sub, x, y);
    gate(Op::MinU, difference, gate(Op::AddSatU, x, gate(Op::Sub, constant(q), y)));
  }
  void addRoutine(int shape, int32_t q, uint8_t second) {
    uint32_t inverse = q;
    for (int round = 0; round < 4; ++round)
      inverse *= 2 - q * inverse;
    if (shape < 2) {
      const Op high = shape == 0 ? Op::MulHighS : Op::MulHighU;
      const uint8_t t = gate(Op::Mul, 0, gate(Op::Mul, second, constant(inverse)));
      const uint8_t h = gate(high, 0, second);
      const uint8_t u = gate(high, t, constant(q));
      if (shape == 0)
        gate(Op::Sub, h, u);
      else
        subtractWithCarry(q, h, u);
    } else if (shape == 2) {
      subtractWithCarry(q, 0, second);
    } else if (shape == 3) {
      const uint8_t x = gate(below(2) == 0 ? Op::Add : Op::Mul, 0, second);
      const uint8_t quotient = gate(Op::MulRound, x, constant((32768 + q / 2) / q));
      gate(Op::Sub, x, gate(Op::Mul, quotient, constant(q)));
    }
  }

  std::mt19937 random;
  Cone cone;
};

bool holdsAt(const Cone &cone, const Summary &summary, Field field, std::array<int32_t, 2> leaves) {
  std::vector<Word> words;
  for (const Gate &gate : cone.gates)
    words.push_back(gate.kind == Gate::Leaf ? leaves[words.size()]
                    : gate.kind == Gate::Constant
                        ? gate.range.lo
                        : evaluate(gate.op, words[gate.x], words[gate.y]));
  const int32_t value = summary.range.lo + Word(words.back() - summary.range.lo);
  int64_t claimed = summary.constant;
  for (const Term &term : summary.terms)
    claimed +=
        int64_t{term.coefficient} * leaves[term.x] * (term.y == Term::absent ? 1 : leaves[term.y]);
  return value <= summary.range.hi && field.reduce(value) == field.reduce(claimed);
}

template <typename Method> void expectSound(unsigned leaves, unsigned cones, Method method) {
  Maker maker(leaves);
  unsigned summarised = 0;
  for (unsigned round = 0; round < cones; ++round) {
    const Field field{maker.prime()};
    const Cone cone = maker.make(field.q, leaves);
    const std::optional<Summary> summary = method(cone, field);
    if (!summary)
      continue;
    ++summarised;
    ASSERT_TRUE(summary->range.width() >= 0 && summary->range.width() < wordCount) << round;
    for (int point = 0; point < 100; ++point) {
      const int32_t a = maker.within(cone.gates[0].range);
      const int32_t b = maker.within(cone.gates[leaves - 1].range);
      ASSERT_TRUE(holdsAt(cone, *summary, field, {a, b}))
          << "cone " << round << " at " << a << ", " << b;
    }
  }
  EXPECT_GT(summarised, cones / 10);
}

TEST(Cone, EnumerationIsSound) { expectSound(1, 10000, summariseByEnumeration); }

TEST(Cone, AlgebraIsSoundOnOneWord) { expectSound(1, 20000, summariseByAlgebra); }

TEST(Cone, AlgebraIsSoundOnTwoWords) { expectSound(2, 40000, summariseByAlgebra); }

TEST(Cone, TheSummariserIsSound) {
  std::map<uint32_t, Summariser> summarisers;
  for (const unsigned leaves : {1, 2})
    expectSound(leaves, 10000, [&](const Cone &cone, Field field) {
      return summarisers.try_emplace(field.q, field).first->second.summarise(cone);
    });
}

} // namespace
} // namespace bfly::verify
