#include "plan/Routes.h"

#include "plan/Lifting.h"
#include "plan/Products.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

/// Products of leaves up to this degree, in full vectors, cannot be bettered.
constexpr unsigned smallDegree = 4;

/// What a kernel does, as far as that decides its route.
struct Survey {
  Survey(const Kernel &kernel, const Program &program, unsigned lanes)
      : workload{program.word, lanes, 0, 0} {
    noteType(kernel.result);
    for (const Argument &argument : kernel.arguments)
      noteType(argument.type);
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

Route directRoute(const Kernel &kernel, const Ring &ring, std::string name, double guess) {
  Route route{std::move(name), buffersOf(kernel, ring), {{ring.q, kernel, {}}}, guess};
  for (unsigned buffer = 0; buffer < route.buffers.size(); ++buffer)
    route.legs[0].buffers.push_back(buffer);
  return route;
}

/// Moves the products of coefficients, or if it may, all the products, into the best ring mod q.
Route splitRoute(const Kernel &kernel, Modulus &modulus, const Survey &survey) {
  const Ring &ring = modulus.program.ring;
  const bool free = survey.onlyCoefficients && !survey.pinned;
  // One kernel has its levels in one ring, so it pads only if it has none of its own.
  const Workspace workspace = bestWorkspace(ring, survey.workload, free || !survey.splits);
  Route route =
      directRoute(kernel, ring, "split" + std::to_string(workspace.ring.n), workspace.cost);
  for (RingExpr &expr : route.legs[0].kernel.body)
    expr = multiplyIn(free ? withoutBases(expr) : expr, workspace, modulus, kernel.loc);
  return route;
}

} // namespace

llvm::Expected<std::vector<Route>> findRoutes(const Kernel &kernel, Moduli &moduli,
                                              unsigned lanes) {
  const Ring &ring = moduli.program.ring;
  const Survey survey(kernel, moduli.program, lanes);
  if (survey.workload.products == 0)
    return std::vector{directRoute(kernel, ring, "written", 0)};

  std::vector<Route> routes;
  const unsigned levels = survey.fewestLevels;
  if (ring.hasPrimeModulus() && (levels > 0 || ring.isBinomial())) {
    Workload workload = survey.workload;
    workload.transforms *= survey.onlyCoefficients;
    routes.push_back(
        directRoute(kernel, ring, "written", guessCost(ring, levels, ring.n, workload)));
    if (lanes == 1 || (survey.pinned && levels > 0) ||
        (ring.blocks(levels) % lanes == 0 && leafDegree(ring, {levels}) <= smallDegree))
      return routes;
  }
  if (ring.hasPrimeModulus() && (levels == 0 || survey.onlyCoefficients))
    if (Route route = splitRoute(kernel, moduli.own(), survey);
        routes.empty() || route.guess < routes[0].guess)
      routes.push_back(std::move(route));
  if (!survey.pinned ||
      (!ring.hasPrimeModulus() && !kernel.byHand && !kernel.contains(RingExpr::Reduce)))
    if (std::optional<Route> route = liftToIntegers(kernel, moduli, lanes))
      routes.push_back(std::move(*route));
  if (routes.empty())
    return errorAt(kernel.loc,
                   "cannot compile '" + kernel.name +
                       "': a product modulo a power of two runs over other primes",
                   "leave its reductions to the compiler");
  llvm::sort(routes, [](const Route &a, const Route &b) {
    return std::tie(a.guess, a.name) < std::tie(b.guess, b.name);
  });
  return routes;
}

} // namespace bfly
