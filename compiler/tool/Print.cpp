// The pipeline once more, with a way out after each stage.

#include "tool/Print.h"

#include "tool/Files.h"
#include "tool/Progress.h"

#include "llvm/ADT/STLExtras.h"

namespace bfly {
namespace {

enum class Form { Program, Strategy, Steps, Network, Placement, Instructions, Code };

llvm::Error printKernel(llvm::raw_ostream &os, Form form, Pipeline &pipeline, const Kernel &kernel,
                        const Target &target) {
  const Progress progress("compiling " + kernel.name);
  const Settings &settings = pipeline.settings;
  const TunedChoice asked = settings.choiceFor(pipeline.program, kernel, &target);
  const PlanOptions options = settings.planOptions(target);
  auto heading = [&](const Kernel &phase) -> llvm::raw_ostream & {
    return os << "kernel " << phase.symbol << "\n";
  };

  if (form <= Form::Network) {
    BFLY_TRY(const Strategy strategy, pipeline.choose(kernel, options, asked.strategy));
    for (auto [stages, choices] : llvm::zip(strategy.route->stages, strategy.choices)) {
      const Kernel &phase = stages.phase.kernel;
      if (form == Form::Strategy) {
        heading(phase) << "  route " << strategy.route->name << ", " << toString(choices) << "\n"
                       << "  mod " << stages.phase.modulus << ": " << describeFunction(phase)
                       << "\n";
      } else if (form == Form::Steps) {
        stages.planSteps(choices).print(heading(phase));
      } else {
        BFLY_TRY(const Networks networks, stages.layOut(choices));
        print(heading(phase), networks.front()->network);
      }
    }
    return llvm::Error::success();
  }

  BFLY_TRY(const Plan *plan, pipeline.place(kernel, options));
  if (form == Form::Code) {
    const LoweredKernel lowered = lower(*plan, {&target, settings.cpu, {}, asked.seed});
    for (auto [phase, code] : llvm::zip(plan->phases, lowered.phases))
      print(heading(*phase.placed.kernel), code);
    return llvm::Error::success();
  }
  for (const Phase &phase : plan->phases)
    if (form == Form::Placement)
      print(heading(*phase.placed.kernel), phase.placed);
    else
      print(heading(*phase.placed.kernel), selectInstructions(phase.placed, target));
  return llvm::Error::success();
}

} // namespace

std::vector<std::string> formNames() {
  return {"program", "strategy", "steps", "network", "placement", "instructions", "code"};
}

llvm::Error printForm(Pipeline &pipeline, llvm::StringRef name) {
  const std::vector<std::string> names = formNames();
  const auto form = static_cast<Form>(llvm::find(names, name) - names.begin());
  std::string text;
  llvm::raw_string_ostream os(text);
  if (form == Form::Program) {
    print(os, pipeline.program);
  } else {
    BFLY_TRY(const auto kernels, pipeline.wantedKernels());
    for (const Target *target : pipeline.settings.targets)
      for (const Kernel *kernel : kernels)
        BFLY_CHECK(printKernel(os, form, pipeline, *kernel, *target));
  }
  return writeFiles({{"-", text}}, {});
}

} // namespace bfly
