// Works out the twiddles of a level, and runs its butterfly on them to check it.

#include "front/Levels.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

using Residues = llvm::SmallVector<int64_t, 3>;

/// The results when one input is 1 and the others are 0. A butterfly is linear, so these decide it.
Residues run(const Butterfly &butterfly, llvm::ArrayRef<int64_t> factors, unsigned one, int64_t q) {
  llvm::SmallVector<int64_t, 16> values;
  for (auto [node, factor] : llvm::zip(butterfly.nodes, factors)) {
    int64_t value = node.kind == ResidueNode::Input ? node.input == one : values[node.operands[0]];
    if (node.kind == ResidueNode::Add)
      value += values[node.operands[1]];
    if (node.kind == ResidueNode::Sub)
      value -= values[node.operands[1]];
    values.push_back(mulMod(value, node.kind == ResidueNode::Scale ? factor : 1, q));
  }
  return llvm::to_vector<3>(
      llvm::map_range(butterfly.results, [&](unsigned r) { return values[r]; }));
}

class LevelMaker {
public:
  LevelMaker(const Program &program, const Transform &transform, unsigned level, llvm::SMLoc loc)
      : program(program), q(transform.ring.q), level(level), loc(loc), forward(transform.forward),
        trinomial(level == 0 && transform.ring.kind == RingKind::Trinomial),
        radix(transform.ring.radices()[level]) {
    const std::vector<int64_t> roots =
        blockConstants(transform.ring, forward ? transform.to : transform.from, level + 1);
    auto directed = [&](int64_t root) { return forward ? root : invMod(root, q); };
    distance = transform.ring.n / roots.size();
    unity = directed(mulMod(roots[1], invMod(roots[0], q), q));
    for (size_t first = 0; first < roots.size(); first += radix)
      twiddles.push_back(directed(roots[first]));
  }

  bool canTwist() const { return !trinomial; }

  /// Whether a butterfly has the form, even where the level's own twiddles are too few to tell.
  bool hasForm(const Butterfly &butterfly, bool twisted) const {
    TransformStep ignored;
    return !llvm::errorToBool(
        check(butterfly, forward != twisted, {twiddles[0], trinomial ? twiddles[0] : 2}, ignored));
  }

  Expected<TransformStep> make(unsigned index, bool twisted) const {
    const Butterfly &butterfly = program.butterflies[index];
    TransformStep step;
    step.loc = loc;
    step.level = level;
    step.distance = distance;
    step.butterfly = index;
    BFLY_CHECK(check(butterfly, forward != twisted, twiddles, step));
    if (twisted) {
      BFLY_CHECK(check(butterfly, forward, 1, step));
      step.factors.resize(twiddles.size(), std::vector(step.factors[0]));
      step.twists = twiddles;
    }
    // The sum of the residues is the radix times the low part of the block that they join.
    step.gain = mulMod(step.gain, forward ? 1 : radix, q);
    return step;
  }

private:
  /// What input `from` must add to result `to`.
  int64_t weight(bool splits, int64_t w, unsigned from, unsigned to) const {
    if (!trinomial)
      return mulMod(powMod(unity, from * to, q), powMod(w, splits ? from : to, q), q);
    if (splits)
      return from == 0 ? 1 : to == 0 ? w : 1 - w;
    const int64_t d = (from == 0 ? 1 : -1) * invMod(modulo(1 - 2 * w, q), q);
    return to == 0 ? 1 - d : 2 * d;
  }

  llvm::StringRef advice() const {
    if (trinomial)
      return "this level has the halves of a trinomial, which ct_trinomial splits and "
             "gs_trinomial joins";
    if (radix == 3)
      return "this level has radix 3, which ct3 splits and gs3 joins";
    return forward ? "going into a basis, a butterfly computes (a + b * w, a - b * w)"
                   : "leaving a basis, a butterfly computes (a + b, (a - b) * w)";
  }

  /// Sets the step's factors, and its gain to the one factor by which the results may be off.
  llvm::Error check(const Butterfly &butterfly, bool splits, llvm::ArrayRef<int64_t> twiddles,
                    TransformStep &step) const {
    if (butterfly.radix() != radix)
      return errorAt(loc,
                     formatv("'{0}' has radix {1}, but level {2} has radix {3}", butterfly.name,
                             butterfly.radix(), level, radix),
                     advice());
    step.factors.clear();
    step.gain = 0;
    for (int64_t w : twiddles) {
      BFLY_TRY(step.factors.emplace_back(), factorsOf(butterfly, w, unity, q));
      for (unsigned from = 0; from < radix; ++from) {
        Residues results = run(butterfly, step.factors.back(), from, q), needed;
        if (step.gain == 0)
          step.gain =
              results[0] == 0 ? 1 : mulMod(results[0], invMod(weight(splits, w, 0, 0), q), q);
        for (unsigned to = 0; to < radix; ++to)
          needed.push_back(mulMod(weight(splits, w, from, to), step.gain, q));
        if (results != needed)
          return refute(butterfly, w, from, results, needed);
      }
    }
    return llvm::Error::success();
  }

  llvm::Error refute(const Butterfly &butterfly, int64_t w, unsigned one, const Residues &results,
                     const Residues &needed) const {
    std::string inputs;
    for (unsigned position = 0; position < radix; ++position)
      inputs +=
          formatv("{0}{1} = {2}", position ? ", " : "", "abc"[position], position == one ? 1 : 0);
    return errorAt(
        loc,
        formatv("'{0}' is wrong for level {1}: for {2} and w = {3} it gives ({4:$[, ]}), "
                "not ({5:$[, ]})",
                butterfly.name, level, inputs, w, llvm::make_range(results.begin(), results.end()),
                llvm::make_range(needed.begin(), needed.end())),
        advice());
  }

  const Program &program;
  int64_t q;
  unsigned level;
  llvm::SMLoc loc;
  bool forward;
  bool trinomial;
  unsigned radix;
  unsigned distance = 0;
  /// The ratio of the constants of a block's parts.
  int64_t unity = 0;
  /// One for each block.
  std::vector<int64_t> twiddles;
};

} // namespace

Expected<TransformStep> makeLevel(const Program &program, const Transform &transform,
                                  unsigned level, unsigned butterfly, llvm::SMLoc loc) {
  const LevelMaker maker(program, transform, level, loc);
  return maker.make(butterfly,
                    maker.canTwist() && maker.hasForm(program.butterflies[butterfly], true));
}

void addStandardLevels(const Program &program, Transform &transform, bool twisted,
                       llvm::SMLoc loc) {
  const unsigned levels = std::max(transform.from.levels, transform.to.levels);
  for (unsigned done = 0; done < levels; ++done) {
    const LevelMaker maker(program, transform, transform.forward ? done : levels - 1 - done, loc);
    const bool twist = twisted && maker.canTwist();
    auto found = llvm::find_if(program.butterflies, [&](const Butterfly &butterfly) {
      return maker.hasForm(butterfly, twist);
    });
    transform.steps.push_back(
        llvm::cantFail(maker.make(found - program.butterflies.begin(), twist)));
  }
}

} // namespace bfly
