#include "excess/BinaryFunction.h"

namespace bfly {

llvm::Expected<BinaryFunction> BinaryFunction::derive(Instance instance, int64_t q) {
  BFLY_TRY(Proof proof, prove(instance, q));
  const Polynomial a = Polynomial::symbol(0), b = Polynomial::symbol(1);
  const Polynomial rest =
      proof.cases[0].result - (instance.routine->kind == RoutineKind::Subtractor ? a - b : a + b);
  BinaryFunction function(std::move(instance), std::move(proof));
  if (function.proof.cases.size() == 1 && rest.isConstant())
    function.added = rest.bound({}).lo;
  return function;
}

} // namespace bfly
