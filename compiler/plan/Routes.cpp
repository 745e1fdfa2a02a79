// Surveys a kernel's products, and lists the routes that its ring and its ranges allow.

#include "plan/Routes.h"

#include "front/Rules.h"
#include "ir/Modular.h"
#include "plan/Lifting.h"
#include "plan/Products.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace bfly {
namespace {

/// Products of leaves up to this degree, in full vectors, cannot be bettered.
constexpr unsigned smallDegree = 4;
/// Each phase is a function to compile, and the verifier takes only so many.
constexpr size_t manyPhases = 12;

/// What a kernel does, as far as that decides its route.
struct Survey {
  Survey(const Kernel &kernel, const Program &program, const Rates &rates) : workload{rates} {
    for (const Argument &array : kernel.arrays())
      noteType(array.type);
    pinned |= kernel.byHand || program.choosesMethods;
    kernel.forEachExpr([&](const RingExpr &expr) { note(expr, program); });
  }

  void noteType(const Type &type) {
    onlyCoefficients &= type.basis.levels == 0;
    pinned |= type.form != Type::Plain;
    workload.transforms += type.polynomials();
  }

  void note(const RingExpr &expr, const Program &program) {
    splits |= expr.basis.levels > 0;
    pinned |= expr.kind == RingExpr::Reduce || expr.kind == RingExpr::Inverse;
    if (expr.kind == RingExpr::Mul) {
      ++workload.products;
      fewestLevels = std::min(fewestLevels, expr.basis.levels);
    }
    if (expr.transform)
      pinned |= !hasStandardLevels(*expr.transform, program);
  }

  Workload workload;
  /// Among its products.
  unsigned fewestLevels = UINT_MAX;
  bool splits = false;
  bool onlyCoefficients = true;
  /// Whether it says how to compute, in a way that must be kept.
  bool pinned = false;
};

class RouteFinder {
public:
  RouteFinder(const Kernel &kernel, Moduli &moduli, const Rates &rates)
      : kernel(kernel), moduli(moduli), ring(moduli.program.ring), rates(rates),
        survey(kernel, moduli.program, rates), levels(survey.fewestLevels) {}

  std::optional<Route> written() const {
    if (survey.workload.products == 0)
      return direct("written", 0);
    if (!ring.hasPrimeModulus() || (levels == 0 && !ring.isBinomial()))
      return std::nullopt;
    Workload workload = survey.workload;
    workload.transforms *= survey.onlyCoefficients;
    return direct("written", guessCost(ring, levels, ring.n, workload));
  }

  /// Whether the kernel as it is written cannot be bettered.
  bool isSettled() const {
    return survey.workload.products == 0 || rates.perCoefficient ||
           (ring.blocks(levels) % rates.lanes == 0 && leafDegree(ring, {levels}) <= smallDegree);
  }

  /// Moves the products of coefficients, or if it may, all the products, into a ring mod q of the
  /// given length, or for 0, of the best.
  std::optional<Route> split(unsigned length) const {
    const bool free = survey.onlyCoefficients && !survey.pinned;
    if (!ring.hasPrimeModulus() || (levels > 0 && !free))
      return std::nullopt;
    std::vector<unsigned> lengths = length == 0 ? usualLengths(ring.n) : std::vector{length};
    // One kernel has its levels in one ring, so it pads only if it has none of its own. A strategy
    // may name any length, and one far past what a product needs would only waste time.
    llvm::erase_if(lengths, [&](unsigned n) {
      return n != ring.n && ((survey.splits && !free) || n < 2 * ring.n || n > 8 * ring.n + 2);
    });
    const std::optional<Workspace> workspace = bestWorkspace(ring, lengths, survey.workload);
    if (!workspace)
      return std::nullopt;
    Route route = direct("split" + std::to_string(workspace->ring.n), workspace->cost);
    for (RingExpr &expr : route.phases[0].kernel.body)
      expr = multiplyIn(free ? withoutBases(expr) : expr, *workspace, moduli.own(), kernel.loc);
    return route;
  }

  std::optional<Route> lift(llvm::ArrayRef<int64_t> primes, bool batches) const {
    if (survey.workload.products == 0 || (ring.hasPrimeModulus() ? survey.pinned : kernel.byHand))
      return std::nullopt;
    return liftToIntegers(kernel, moduli, rates, primes, batches);
  }

private:
  Route direct(std::string name, double guess) const {
    Route route{std::move(name), buffersOf(kernel, ring), {{ring.q, kernel, {}}}, guess};
    for (unsigned buffer = 0; buffer < route.buffers.size(); ++buffer)
      route.phases[0].buffers.push_back(buffer);
    return route;
  }

  const Kernel &kernel;
  Moduli &moduli;
  const Ring &ring;
  const Rates &rates;
  Survey survey;
  unsigned levels;
};

} // namespace

llvm::Expected<std::vector<Route>> findRoutes(const Kernel &kernel, Moduli &moduli,
                                              const Rates &rates) {
  const RouteFinder finder(kernel, moduli, rates);
  std::vector<Route> routes;
  auto add = [&](std::optional<Route> route) {
    if (route)
      routes.push_back(std::move(*route));
  };
  add(finder.written());
  if (!routes.empty() && finder.isSettled())
    return routes;
  add(finder.split(0));
  if (routes.size() == 2 && routes[1].guess >= routes[0].guess)
    routes.pop_back();
  const auto primes = friendlyPrimes(moduli.program.word);
  std::optional<Route> lifted = finder.lift(primes, false);
  add(lifted && lifted->phases.size() > manyPhases ? finder.lift(primes, true) : std::move(lifted));
  if (routes.empty())
    return errorAt(kernel.loc,
                   "cannot compile '" + kernel.name +
                       "': a product modulo a power of two runs over other primes",
                   "remove 'by hand'");
  llvm::sort(routes, [](const Route &a, const Route &b) {
    return std::tie(a.guess, a.name) < std::tie(b.guess, b.name);
  });
  return routes;
}

std::optional<Route> findRoute(const Kernel &kernel, Moduli &moduli, const Rates &rates,
                               llvm::StringRef name) {
  const RouteFinder finder(kernel, moduli, rates);
  if (name == "written")
    return finder.written();
  if (unsigned length = 0; name.consume_front("split"))
    return name.getAsInteger(10, length) ? std::nullopt : finder.split(length);
  const bool batches = name.consume_front("batched");
  if (!batches && !name.consume_front("mod"))
    return std::nullopt;
  std::set<int64_t> primes;
  for (llvm::StringRef digits : llvm::split(name, 'x')) {
    int64_t p = 0;
    if (digits.getAsInteger(10, p) || p < 3 || p >= modulusLimit(moduli.program.word) ||
        leastFactor(p) != p)
      return std::nullopt;
    primes.insert(p);
  }
  return finder.lift(std::vector(primes.begin(), primes.end()), batches);
}

} // namespace bfly
