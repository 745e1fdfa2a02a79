// Soundness of summaries: whatever is claimed about a random cone must hold when it is run.

#include "Kernel.h"

#include "verify/routine/Cone.h"

#include <array>
#include <bit>
#include <map>
#include <random>

namespace bfly::verify {
namespace {

class Maker {
public:
  Maker(unsigned seed, Width width) : random(seed), width(width), half(width.count() / 2) {}

  uint32_t modulus() {
    if (width.bits == 32 && below(2) == 0)
      return oneOf({65537, 8380417, 16760833, 1073479681, 1073741789});
    return oneOf({2, 3, 4, 5, 17, 257, 3329, 8192, 12289, 32749, 32771, 40961, 65521});
  }
  int64_t within(Range range) {
    const int64_t inset = below(std::min<int64_t>(range.span(), 2) + 1);
    return oneOf({range.lo + inset, range.hi - inset, range.lo + below(range.span() + 1)});
  }

  /// A real routine or none, then random operations, then perhaps one random change.
  Cone make(int64_t q, unsigned leaves) {
    cone = {{}, leaves, width};
    for (unsigned leaf = 0; leaf < leaves; ++leaf)
      cone.gates.push_back({Gate::Leaf, Op::Add, 0, 0, range(q)});
    const int shape = below(routines + 2);
    addRoutine(shape, q, leaves - 1);
    for (int extra = shape >= routines ? 1 + below(4) : below(2); extra > 0; --extra) {
      const uint16_t last = cone.gates.size() - 1;
      const Op op = anyOp();
      const uint16_t other = isShift(op)     ? constant(oneOf({width.bits - 1, below(width.bits)}))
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
  int64_t below(int64_t bound) { return random() % bound; }
  int64_t oneOf(std::initializer_list<int64_t> values) {
    return values.begin()[below(values.size())];
  }
  Op anyOp() { return Op(below(int(Op::ShrRound) + 1)); }
  int64_t word(int64_t q) {
    return oneOf({0, 1, -1, q, -q, q - 1, 255, half - 1, -half, below(width.count())});
  }
  Range range(int64_t q) {
    const int64_t lo = oneOf({0, 0, 0, -1, -q / 2, -half, half - 1, below(width.count()) - half});
    const int64_t span =
        oneOf({0, 1, 3, q - 1, q - 1, q, 2 * half - 1, below(300), below(width.count())});
    return {lo, lo + span};
  }
  uint16_t constant(int64_t value) {
    value = width.asSigned(value);
    cone.gates.push_back({Gate::Constant, Op::Add, 0, 0, {value, value}});
    return cone.gates.size() - 1;
  }
  uint16_t gate(Op op, uint16_t x, uint16_t y) {
    cone.gates.push_back({Gate::Operation, op, x, y});
    return cone.gates.size() - 1;
  }
  void subtractWithCarry(int64_t q, uint16_t x, uint16_t y) {
    const uint16_t difference = gate(Op::Sub, x, y);
    gate(Op::MinU, difference, gate(Op::AddSatU, x, gate(Op::Sub, constant(q), y)));
  }
  void addRoutine(int shape, int64_t q, uint16_t second) {
    const uint64_t inverse = test::inverseMod(q | 1, 64);
    if (shape < 2) {
      const Op high = shape == 0 ? Op::MulHighS : Op::MulHighU;
      const uint16_t t = gate(Op::Mul, 0, gate(Op::Mul, second, constant(width.wrap(inverse))));
      const uint16_t h = gate(high, 0, second);
      const uint16_t u = gate(high, t, constant(q));
      if (shape == 0)
        gate(Op::Sub, h, u);
      else
        subtractWithCarry(q, h, u);
    } else if (shape == 2) {
      subtractWithCarry(q, 0, second);
    } else if (shape == 3) {
      const uint16_t x = gate(below(2) == 0 ? Op::Add : Op::Mul, 0, second);
      const uint16_t quotient = gate(Op::MulRound, x, constant((half + q / 2) / q));
      gate(Op::Sub, x, gate(Op::Mul, quotient, constant(q)));
    } else if (shape < 6) {
      addPlantard(shape == 4, q, inverse, second);
    } else if (shape == 6) {
      addDigits(q, second);
    } else if (shape == 7) {
      const uint16_t t = gate(Op::Mul, 0, gate(Op::Mul, second, constant(width.wrap(inverse))));
      const uint16_t twice = gate(Op::MulDoubleSat, t, constant(below(8) == 0 ? -half : q));
      gate(Op::Sub, gate(Op::MulHighS, 0, second), gate(Op::ShrS, twice, constant(1)));
    } else if (shape == 8) {
      const int64_t w = below(q) - q / 2;
      const uint16_t quotient = gate(Op::MulRoundSat, 0, constant(w * half / q));
      gate(Op::Sub, gate(Op::Mul, 0, constant(w)), gate(Op::Mul, quotient, constant(q)));
    } else if (shape == 9) {
      const unsigned shift = std::bit_width(uint64_t(q)) - 1;
      const uint16_t scaled = gate(Op::MulDoubleSat, 0, constant((half << shift) / q));
      gate(Op::Sub, 0, gate(Op::Mul, gate(Op::ShrRound, scaled, constant(shift)), constant(q)));
    }
  }
  /// On half words, or on double words by a constant. Many of the ranges are too wide for it.
  void addPlantard(bool onHalves, int64_t q, uint64_t inverse, uint16_t second) {
    const uint64_t factor = below(q) * inverse;
    if (onHalves) {
      const uint16_t other = second == 0 ? constant(width.wrap(factor))
                                         : gate(Op::Mul, second, constant(width.wrap(inverse)));
      const uint16_t t = gate(Op::ShrU, gate(Op::Mul, 0, other), constant(width.bits / 2));
      const uint16_t scaled = gate(Op::Mul, gate(Op::Add, t, constant(1)), constant(q));
      gate(Op::ShrU, scaled, constant(width.bits / 2));
      return;
    }
    const uint16_t high = gate(Op::MulHighU, 0, constant(width.wrap(factor)));
    const uint16_t t =
        gate(Op::Add, high, gate(Op::Mul, 0, constant(width.wrap(factor >> width.bits))));
    gate(Op::MulHighU, gate(Op::Add, t, constant(below(3))), constant(q));
  }
  /// k^2 C0 - k C1 + C2, on the digits of a double word, for q = k 2^m + 1.
  void addDigits(int64_t q, uint16_t second) {
    const int m = std::clamp<int>(std::countr_zero(uint64_t(q - 1)), 1, width.bits / 2 - 1);
    const int64_t k = (q - 1) >> m;
    const uint16_t other = second == 0 ? constant(below(q)) : second;
    const uint16_t low = gate(Op::Mul, 0, other);
    const uint16_t mask = constant((1 << m) - 1);
    const uint16_t first = gate(Op::Mul, gate(Op::And, low, mask), constant(k * k));
    const uint16_t middle = gate(Op::And, gate(Op::ShrU, low, constant(m)), mask);
    const uint16_t high = gate(Op::Shl, gate(Op::MulHighS, 0, other), constant(width.bits - 2 * m));
    const uint16_t last = gate(Op::Or, high, gate(Op::ShrU, low, constant(2 * m)));
    gate(Op::Add, gate(Op::Sub, first, gate(Op::Mul, middle, constant(k))), last);
  }

  static constexpr int routines = 10;

  std::mt19937_64 random;
  Width width;
  int64_t half;
  Cone cone;
};

bool holdsAt(const Cone &cone, const Summary &summary, Field field, Width width,
             std::array<int64_t, 2> leaves) {
  std::vector<Word> words;
  for (const Gate &gate : cone.gates)
    words.push_back(gate.kind == Gate::Leaf ? width.wrap(leaves[words.size()])
                    : gate.kind == Gate::Constant
                        ? width.wrap(gate.range.lo)
                        : width.evaluate(gate.op, words[gate.x], words[gate.y]));
  const int64_t value = width.readFrom(summary.range.lo, words.back());
  int64_t claimed = summary.constant;
  for (const LeafProduct &term : summary.terms)
    claimed += field.multiply(field.multiply(term.coefficient, field.reduce(leaves[term.x])),
                              term.y == LeafProduct::absent ? 1 : field.reduce(leaves[term.y]));
  return value <= summary.range.hi && field.reduce(value) == field.reduce(claimed);
}

template <typename Method>
void expectSound(Width width, unsigned leaves, unsigned cones, Method method) {
  Maker maker(leaves, width);
  unsigned summarised = 0;
  for (unsigned round = 0; round < cones; ++round) {
    const Field field{maker.modulus()};
    const Cone cone = maker.make(field.q, leaves);
    const std::optional<Summary> summary = method(cone, field);
    if (!summary)
      continue;
    ++summarised;
    ASSERT_TRUE(summary->range.span() >= 0 && summary->range.span() < width.count()) << round;
    for (int point = 0; point < 100; ++point) {
      const int64_t a = maker.within(cone.gates[0].range);
      const int64_t b = maker.within(cone.gates[leaves - 1].range);
      ASSERT_TRUE(holdsAt(cone, *summary, field, width, {a, b}))
          << "cone " << round << " at " << a << ", " << b;
    }
  }
  EXPECT_GT(summarised, cones / 10);
}

class Cones : public testing::TestWithParam<unsigned> {
protected:
  const Width width{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Bits, Cones, testing::Values(16, 32), testing::PrintToStringParamName());

TEST_P(Cones, EnumerationIsSound) {
  expectSound(width, 1, 10000, [](const Cone &cone, Field field) {
    return cone.gates[0].range.span() < maxEnumerated ? summariseByEnumeration(cone, field)
                                                      : std::nullopt;
  });
}

TEST_P(Cones, AlgebraIsSoundOnOneWord) { expectSound(width, 1, 20000, summariseByAlgebra); }

TEST_P(Cones, AlgebraIsSoundOnTwoWords) { expectSound(width, 2, 40000, summariseByAlgebra); }

TEST_P(Cones, AlgebraTakesThreeWords) {
  const Cone cone{{{Gate::Leaf, Op::Add, 0, 0, {-3, 5}},
                   {Gate::Leaf, Op::Add, 0, 0, {0, 7}},
                   {Gate::Leaf, Op::Add, 0, 0, {-11, 13}},
                   {Gate::Operation, Op::Mul, 1, 2},
                   {Gate::Operation, Op::Sub, 0, 3}},
                  3,
                  width};
  const Summary summary = summariseByAlgebra(cone, {3329}).value_or(Summary{});
  EXPECT_EQ(summary.range, (Range{-3 - 7 * 13, 5 + 7 * 11}));
  EXPECT_EQ(summary.terms, (llvm::SmallVector<LeafProduct, 3>{{1, 0}, {3328, 2, 1}}));
}

TEST_P(Cones, TheSummariserIsSound) {
  std::map<uint32_t, Summariser> summarisers;
  for (const unsigned leaves : {1, 2})
    expectSound(width, leaves, 10000, [&](const Cone &cone, Field field) {
      return summarisers.try_emplace(field.q, field).first->second.summarise(cone);
    });
}

} // namespace
} // namespace bfly::verify
