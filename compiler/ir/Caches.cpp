// Ties a cache to its argument, and computes what it holds.

#include "ir/Caches.h"

#include "ir/Modular.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {

std::optional<unsigned> findCache(const Kernel &kernel, unsigned argument) {
  for (unsigned other = 0; other < kernel.arguments.size(); ++other)
    if (other != argument && sourceOf(kernel, other) == argument)
      return other;
  return std::nullopt;
}

unsigned sourceOf(const Kernel &kernel, unsigned argument) {
  const Type &type = kernel.arguments[argument].type;
  return type.form == Type::Cache ? type.cacheOf : argument;
}

Order storedIndices(const Ring &ring, const Type &type, Order order) {
  if (const unsigned degree = leafDegree(ring, type.basis); type.form == Type::Cache)
    llvm::erase_if(order, [&](unsigned index) { return index % degree == 0; });
  return order;
}

std::vector<int64_t> cacheResidues(const Ring &ring, const Plan &plan, unsigned cache,
                                   llvm::ArrayRef<int64_t> source) {
  const Type &own = plan.kernel->arguments[cache].type;
  const Type &of = plan.kernel->arguments[own.cacheOf].type;
  const int64_t rescale = mulMod(own.scale, invMod(of.scale, ring.q), ring.q);
  const unsigned degree = leafDegree(ring, own.basis);
  const std::vector<int64_t> constants = blockConstants(ring, own.basis, own.basis.levels);
  const Order stored = storedIndices(ring, own, plan.orders[plan.kernel->bufferOf(cache)]);

  std::vector<int64_t> residues, values(ring.n);
  for (size_t first = 0; first < source.size(); first += of.wordsPerPolynomial(ring)) {
    for (auto [p, i] : llvm::enumerate(plan.orders[plan.kernel->bufferOf(own.cacheOf)]))
      values[i] = mulMod(modulo(source[first + p], ring.q), rescale, ring.q);
    for (const unsigned i : stored)
      residues.push_back(mulMod(values[i], constants[i / degree], ring.q));
  }
  return residues;
}

} // namespace bfly
