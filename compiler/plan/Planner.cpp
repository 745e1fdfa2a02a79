#include "plan/Planner.h"

#include "excess/Place.h"
#include "layout/Layout.h"

namespace bfly {

class Planner::Search {
public:
  Arithmetic &arithmetic;
};

Planner::Planner(const syntax::File &, Arithmetic &arithmetic) : search(new Search{arithmetic}) {}
Planner::~Planner() = default;

llvm::Expected<Plan> Planner::plan(const Kernel &kernel, const PlanOptions &options,
                                   llvm::StringRef) {
  auto layout = [&](int64_t productFactor) {
    return layOut(search->arithmetic.program, kernel, {options.target, productFactor});
  };
  BFLY_TRY(PlacedKernel placed,
           placeKernel(search->arithmetic, kernel, layout,
                       options.target ? Objective::Instructions : Objective::Count));
  Plan plan{&kernel, placed.network.buffers, placed.network.orders, {}, "direct"};
  plan.buffers.resize(kernel.arguments.size() + 1);
  Phase &phase = plan.phases.emplace_back(Phase{std::move(placed), {}});
  for (unsigned buffer = 0; buffer < plan.buffers.size(); ++buffer)
    phase.buffers.push_back(buffer);
  return plan;
}

llvm::Expected<std::vector<std::string>> Planner::rank(const Kernel &, const PlanOptions &) {
  return std::vector<std::string>{"direct"};
}

Arithmetic &Planner::arithmeticOf(const PlacedKernel &) { return search->arithmetic; }

} // namespace bfly
