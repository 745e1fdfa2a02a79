// The tracer rewrites what several instructions compute together. Each sequence here is one that it
// rewrites, or a near miss, and must give the same on words of a graph as on plain numbers.

#include "verify/trace/Alu.h"

#include <gtest/gtest.h>

#include <random>

namespace bfly::verify::test {
namespace {

using Dice = std::mt19937_64;

/// One run of a sequence. With the same seed, two runs make the same slips.
class Sequence {
public:
  Sequence(Width width, llvm::ArrayRef<Word> inputs, bool isSymbolic, uint64_t seed)
      : graph(width), alu(graph), size(width.bytes()), inputs(inputs), dice(seed) {
    for (const auto &[index, input] : llvm::enumerate(inputs))
      alu.append(isSymbolic ? alu.words.input(0, index) : alu.words.constant(input), {},
                 words.emplace_back());
  }

  /// Now and then it has another operation, another operand, or its operands swapped.
  Value apply(Op op, Value x, Value y) {
    const unsigned slip = dice() % 24;
    const bool isWord = x.size() == size;
    if (slip == 0 || (slip == 1 && isWord))
      op =
          std::array{
              Op::Add,      Op::Sub,  Op::Mul,      Op::And,      Op::Xor,
              Op::GreaterS, Op::MinU, Op::MulHighS, Op::MulHighU, Op::SubSatU}[dice() %
                                                                               (isWord ? 10 : 7)];
    else if (slip == 2)
      std::swap(x, y);
    else if (slip == 3)
      y = alu.resize(words[dice() % words.size()], x.size(), dice() % 2 != 0);
    Value result = alu.apply(op, x, y);
    if (isWord)
      words.push_back(result);
    return result;
  }
  Value word(unsigned index) const { return words[index]; }
  Value number(int64_t value) const { return valueOf(value, size); }
  Value sign(const Value &x) { return apply(Op::GreaterS, number(0), x); }
  Value product(const Value &x, const Value &y) {
    return alu.multiplyWidening(x, y, dice() % 12 != 0);
  }
  Value low(const Value &x) { return alu.resize(x, size, false); }

  /// An odd number, and its inverse mod R.
  std::pair<int64_t, int64_t> modulus() {
    const uint64_t odd = dice() | 1;
    uint64_t inverse = odd;
    for (int step = 0; step < 5; ++step)
      inverse *= 2 - odd * inverse;
    return {graph.width.asSigned(odd % graph.width.count()),
            graph.width.asSigned(inverse % graph.width.count())};
  }

  std::vector<Word> evaluate(View value) {
    std::vector<NodeId> ids;
    for (; !value.empty(); value = value.drop_front(size))
      ids.push_back(alu.wordOf(value.take_front(size)));
    const std::vector<Word> all = graph.evaluate(inputs);
    for (NodeId &id : ids)
      id = all.at(id);
    return ids;
  }

  Graph graph;
  Alu alu;
  const unsigned size;
  std::vector<Word> inputs;
  Dice dice;

private:
  std::vector<Value> words;
};

Value minimum(Sequence &run) {
  return run.apply(Op::Sub, run.word(0), run.apply(Op::SubSatU, run.word(0), run.word(1)));
}

Value maximum(Sequence &run) {
  return run.apply(Op::Add, run.apply(Op::SubSatU, run.word(0), run.word(1)), run.word(1));
}

Value extreme(Sequence &run) {
  const Value x = run.word(0),
              y = run.dice() % 2 != 0 ? run.word(1) : run.number(run.modulus().first);
  const Value flip = run.number(run.dice() % 2 != 0 ? 0 : run.graph.width.leastSigned());
  const Value left = run.apply(Op::Xor, x, flip), right = run.apply(Op::Xor, y, flip);
  const Value mask = run.apply(Op::GreaterS, left, right),
              inverse = run.apply(Op::Xor, mask, run.number(-1));
  const bool isGreatest = run.dice() % 2 != 0;
  const Value kept = run.apply(Op::And, isGreatest ? x : y, mask);
  return run.apply(Op::Or, kept, run.apply(Op::And, inverse, isGreatest ? y : x));
}

Value atLeastOne(Sequence &run) {
  return run.apply(Op::Sub, run.word(0), run.apply(Op::Equal, run.word(0), run.number(0)));
}

Value signedHigh(Sequence &run) {
  const Value a = run.word(0),
              b = run.dice() % 2 != 0 ? run.word(1) : run.number(run.modulus().first);
  const Value high = run.apply(Op::MulHighU, a, b);
  const Value first = run.apply(Op::And, run.sign(a), b),
              second = run.apply(Op::And, a, run.sign(b));
  const Value both = run.apply(Op::Add, first, second);
  if (run.dice() % 2 != 0)
    return run.apply(Op::Add, run.word(2), run.apply(Op::Sub, both, high));
  return run.apply(Op::Sub, run.apply(Op::Sub, high, first), second);
}

Value partedButterfly(Sequence &run) {
  const Value high = run.apply(Op::MulHighS, run.word(1), run.number(run.modulus().first));
  const Value low = run.apply(Op::Mul, run.word(1), run.number(run.modulus().first));
  const Value correction = run.apply(Op::MulHighS, low, run.number(run.modulus().first));
  const bool adds = run.dice() % 2 != 0;
  return run.apply(adds ? Op::Sub : Op::Add, run.apply(adds ? Op::Add : Op::Sub, run.word(0), high),
                   correction);
}

Value montgomeryReduction(Sequence &run) {
  const auto [q, inverse] = run.modulus();
  Value sum = run.product(run.word(0), run.word(1));
  if (run.dice() % 2 != 0)
    sum = run.apply(Op::Add, sum, run.product(run.word(2), run.word(0)));
  const Value factor = run.apply(Op::Mul, run.low(sum), run.number(inverse));
  const bool adds = run.dice() % 2 != 0;
  return run.apply(adds ? Op::Add : Op::Sub, sum, run.product(factor, run.number(adds ? -q : q)));
}

Value correction(Sequence &run) {
  const Value x = run.word(0),
              moved = run.apply(run.dice() % 2 != 0 ? Op::Add : Op::Sub, x, run.word(1));
  const Byte truth = run.alu.signOf(run.apply(Op::Xor, run.sign(run.word(2)), run.number(-1)));
  return run.dice() % 2 != 0 ? run.alu.select(truth, moved, x) : run.alu.select(truth, x, moved);
}

Value shiftedDouble(Sequence &run) {
  auto shift = [&](const Value &x) {
    const Op op = std::array{Op::Shl, Op::ShrU, Op::ShrS, Op::ShrS}[run.dice() % 4];
    return run.alu.shift(op, x, run.dice() % 2 != 0 ? 8 * run.size : run.dice() % (16 * run.size));
  };
  const Value moved = shift(shift(run.product(run.word(0), run.word(1))));
  const Value scaled = run.apply(Op::Mul, moved, run.alu.resize(run.word(2), 2 * run.size, true));
  const Value &chosen = run.dice() % 2 != 0 ? scaled : moved;
  return run.alu.saturate(chosen, run.dice() % 2 != 0);
}

TEST(Identities, HoldForAllWords) {
  Dice dice(1);
  for (const auto &[number, sequence] :
       llvm::enumerate(std::array{minimum, maximum, extreme, atLeastOne, signedHigh,
                                  partedButterfly, montgomeryReduction, correction, shiftedDouble}))
    for (unsigned trial = 0; trial < 4000; ++trial) {
      const Width width{trial % 2 == 0 ? 16U : 32U};
      std::array<Word, 3> inputs{};
      for (Word &input : inputs)
        input = width.wrap(dice() % 2 != 0 ? dice() >> 1
                                           : dice() % 2 * (width.count() / 2) + 1 - dice() % 3);
      Sequence known(width, inputs, false, trial), symbolic(width, inputs, true, trial);
      ASSERT_EQ(symbolic.evaluate(sequence(symbolic)), known.evaluate(sequence(known)))
          << "sequence " << number << ", trial " << trial;
    }
}

} // namespace
} // namespace bfly::verify::test
