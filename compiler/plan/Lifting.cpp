// Bounds each product over the integers, and builds the phases that find its digits.

#include "plan/Lifting.h"

#include "ir/Modular.h"
#include "plan/Products.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace bfly {
namespace {

/// In the expressions here, an argument is a buffer of the route.
class Lifter {
public:
  /// If `centres`, a factor whose range is wider than it need be is centred first. If `batches`,
  /// the factors that have to be computed share phases and buffers.
  Lifter(const Kernel &kernel, Moduli &moduli, const Rates &rates, llvm::ArrayRef<int64_t> primes,
         bool centres, bool batches)
      : kernel(kernel), moduli(moduli), ring(moduli.program.ring), rates(rates), primes(primes),
        centres(centres), batches(batches), centred{-(ring.q / 2), (ring.q - 1) / 2} {
    route.buffers = buffersOf(kernel, ring);
    for (const Argument &array : kernel.arrays())
      types.push_back(array.type);
    // The last phase knows only digits, from which no narrow range follows.
    for (Type &type : types)
      if (!type.compressed)
        type.range = type.residues().range;
  }

  std::optional<Route> run() {
    std::vector<RingExpr> body;
    body.reserve(kernel.body.size());
    for (const RingExpr &expr : kernel.body)
      body.push_back(withBuffers(withoutBases(expr)));
    evaluate(std::move(body), llvm::to_vector(llvm::seq<unsigned>(kernel.results.size())));
    if (failed)
      return std::nullopt;
    route.name =
        (batches ? "batched" : "mod") +
        llvm::join(llvm::map_range(used, [](int64_t p) { return std::to_string(p); }), "x");
    return std::move(route);
  }

private:
  static RingExpr element(unsigned buffer, unsigned index, llvm::SMLoc loc) {
    return {RingExpr::Argument, loc, {}, {}, buffer, index};
  }

  unsigned addBuffer(const std::string &name, Interval range, size_t polynomials) {
    Type type{{}, range};
    type.word = moduli.program.word;
    if (polynomials > 1)
      type.shape = {static_cast<unsigned>(polynomials)};
    // The name of a phase's argument must differ from any that the program can write.
    route.buffers.push_back({Buffer::Temporary, name + "." + std::to_string(types.size()),
                             type.words(ring), type.word});
    types.push_back(std::move(type));
    return types.size() - 1;
  }

  RingExpr changeBasis(RingExpr expr, Basis basis, bool forward) {
    if (basis.levels == 0)
      return expr;
    route.guess += (rates.level(2) + rates.shuffle) * basis.levels * ring.n / rates.lanes;
    expr.basis = forward ? Basis{} : basis;
    return applying(moduli.own().transform(ring, basis, forward, false,
                                           forward ? "forward" : "backward", kernel.loc),
                    std::move(expr));
  }

  /// Numbers arguments as buffers. Those that are not plain coefficients are converted first.
  RingExpr withBuffers(RingExpr expr) {
    for (RingExpr &operand : expr.operands)
      operand = withBuffers(std::move(operand));
    if (expr.kind == RingExpr::Argument) {
      expr.argument = kernel.bufferOf(expr.argument);
      const Type &type = types[expr.argument];
      if (type.basis.levels > 0 || type.scale != 1 || type.compressed || type.packed)
        expr.argument = centredCopy(expr.argument);
    }
    return expr;
  }

  unsigned centredCopy(unsigned buffer) {
    auto [entry, isNew] = copies.try_emplace(buffer);
    if (isNew) {
      const Type type = types[buffer];
      entry->second = addBuffer(route.buffers[buffer].name, centred, type.polynomials());
      std::vector<RingExpr> body;
      body.reserve(type.polynomials());
      for (unsigned index = 0; index < type.polynomials(); ++index)
        body.push_back(changeBasis(element(buffer, index, kernel.loc), type.basis, false));
      addPhase(ring.q, std::move(body), entry->second);
    }
    return entry->second;
  }

  /// Brings a factor into a buffer, whose words are then read as integers.
  RingExpr asIntegers(RingExpr factor) {
    if (factor.kind != RingExpr::Argument) {
      const unsigned buffer = addBuffer("factor", centred, 1);
      evaluate({factor}, buffer);
      return element(buffer, 0, factor.loc);
    }
    if (centres && types[factor.argument].range.magnitude() > centred.magnitude())
      factor.argument = centredCopy(factor.argument);
    return factor;
  }

  static unsigned degreeOf(const RingExpr &expr) {
    unsigned degree = expr.operands.empty() ? 1 : 0;
    for (const RingExpr &operand : expr.operands)
      degree = expr.kind == RingExpr::Mul ? degree + degreeOf(operand)
                                          : std::max(degree, degreeOf(operand));
    return degree;
  }

  /// Computes every factor that is not an argument, and leaves a buffer's element in its place.
  /// Each degree has a buffer of its own, as the verifier knows one degree for each buffer.
  void batchFactors(std::vector<RingExpr> &body) {
    struct Batch {
      unsigned buffer;
      std::vector<RingExpr> factors;
    };
    llvm::MapVector<unsigned, Batch> byDegree;
    auto collect = [&](RingExpr factor) {
      if (factor.kind == RingExpr::Argument)
        return factor;
      const unsigned next = types.size() + byDegree.size();
      Batch &batch = byDegree.insert({degreeOf(factor), {next, {}}}).first->second;
      batch.factors.push_back(std::move(factor));
      return element(batch.buffer, batch.factors.size() - 1, batch.factors.back().loc);
    };
    for (RingExpr &expr : body)
      expr = rewriteProducts(expr, collect, [](RingExpr sum) { return sum; });
    for (const Batch &batch : llvm::make_second_range(byDegree))
      addBuffer("factor", centred, batch.factors.size());
    for (Batch &batch : llvm::make_second_range(byDegree))
      evaluate(std::move(batch.factors), batch.buffer);
  }

  Integer boundOf(const RingExpr &expr) const {
    if (expr.kind == RingExpr::Argument)
      return types[expr.argument].range.magnitude();
    const Integer a = boundOf(expr.operands[0]), b = boundOf(expr.operands[1]);
    return expr.kind == RingExpr::Mul ? a * b * termsPerCoefficient(ring) : a + b;
  }

  static void count(const RingExpr &expr, std::set<std::pair<int64_t, unsigned>> &factors,
                    unsigned &products) {
    products += expr.kind == RingExpr::Mul;
    if (expr.kind == RingExpr::Argument)
      factors.emplace(expr.argument, expr.element);
    for (const RingExpr &operand : expr.operands)
      count(operand, factors, products);
  }

  /// Adds the phases that write these polynomials to some buffers, in turn.
  void evaluate(std::vector<RingExpr> body, llvm::ArrayRef<unsigned> targets) {
    if (batches)
      batchFactors(body);
    std::vector<RingExpr> sums;
    for (RingExpr &expr : body)
      expr = rewriteProducts(
          expr, [&](RingExpr factor) { return asIntegers(std::move(factor)); },
          [&](RingExpr sum) {
            sums.push_back(sum);
            return sum;
          });
    const std::vector<RingExpr> integers = sums.empty() ? sums : findIntegers(sums);
    if (failed)
      return;
    size_t next = 0;
    auto expr = body.begin();
    for (const unsigned buffer : targets)
      for (unsigned left = types[buffer].polynomials(); left > 0; --left, ++expr)
        *expr = changeBasis(rewriteProducts(
                                *expr, [](RingExpr factor) { return factor; },
                                [&](const RingExpr &) { return integers[next++]; }),
                            types[buffer].basis, true);
    addPhase(ring.q, std::move(body), targets);
  }

  /// Adds a phase for each digit, and returns each sum of products as the sum of its digits.
  std::vector<RingExpr> findIntegers(llvm::ArrayRef<RingExpr> sums) {
    Integer bound = 0;
    std::set<std::pair<int64_t, unsigned>> factors;
    Workload workload{rates};
    for (const RingExpr &sum : sums) {
      bound = std::max(bound, boundOf(sum));
      count(sum, factors, workload.products);
    }
    workload.transforms = factors.size() + sums.size();
    const std::vector<Digit> digits = chooseDigits(ring, bound, primes, workload);
    failed |= digits.empty();
    route.guess += costOf(digits);

    std::vector<RingExpr> known(sums.size());
    for (const Digit &digit : digits) {
      const int64_t p = digit.workspace.ring.q;
      const unsigned buffer = addBuffer("digit", digit.range, sums.size());
      std::vector<RingExpr> body;
      for (auto [index, sum, sofar] : llvm::enumerate(sums, known)) {
        RingExpr residue = multiplyIn(sum, digit.workspace, moduli[p], kernel.loc);
        RingExpr added = element(buffer, index, sum.loc);
        const bool first = digit.weight == 1;
        body.push_back(first ? residue : combine(RingExpr::Sub, residue, sofar));
        sofar = first ? added : combine(RingExpr::Add, sofar, times(digit.weight, added));
      }
      addPhase(p, std::move(body), buffer, invMod(digit.weight, p));
      used.insert(p);
    }
    return known;
  }

  /// Numbers the buffers that an expression reads as the phase's arguments.
  void bind(RingExpr &expr, Route::Phase &phase) const {
    for (RingExpr &operand : expr.operands)
      bind(operand, phase);
    if (expr.kind != RingExpr::Argument)
      return;
    if (!llvm::is_contained(phase.buffers, expr.argument)) {
      phase.buffers.push_back(expr.argument);
      phase.kernel.arguments.push_back({route.buffers[expr.argument].name, types[expr.argument]});
    }
    expr.argument = llvm::find(phase.buffers, expr.argument) - phase.buffers.begin() -
                    phase.kernel.results.size();
  }

  void addPhase(int64_t modulus, std::vector<RingExpr> body, llvm::ArrayRef<unsigned> targets,
                int64_t scale = 1) {
    Route::Phase phase{modulus,
                       {kernel.name,
                        kernel.symbol + ".phase" + std::to_string(route.phases.size() + 1),
                        kernel.loc,
                        {},
                        {},
                        std::move(body)},
                       {targets.begin(), targets.end()}};
    for (const unsigned buffer : targets) {
      phase.kernel.results.push_back(
          {targets.size() == 1 ? "out" : route.buffers[buffer].name, types[buffer]});
      phase.kernel.results.back().type.scale *= scale;
      route.guess += rates.pass() * types[buffer].words(ring) / rates.lanes;
    }
    for (RingExpr &expr : phase.kernel.body)
      bind(expr, phase);
    route.phases.push_back(std::move(phase));
  }

  const Kernel &kernel;
  Moduli &moduli;
  const Ring &ring;
  const Rates &rates;
  llvm::ArrayRef<int64_t> primes;
  bool centres;
  bool batches;
  Interval centred;

  Route route;
  /// For each buffer, as its readers see it.
  std::vector<Type> types;
  std::map<unsigned, unsigned> copies;
  std::set<int64_t> used;
  bool failed = false;
};

} // namespace

std::optional<Route> liftToIntegers(const Kernel &kernel, Moduli &moduli, const Rates &rates,
                                    llvm::ArrayRef<int64_t> primes, bool batches) {
  std::optional<Route> best;
  for (bool centres : {false, true})
    if (std::optional<Route> route = Lifter(kernel, moduli, rates, primes, centres, batches).run();
        route && (!best || route->guess < best->guess))
      best = std::move(route);
  return best;
}

} // namespace bfly
