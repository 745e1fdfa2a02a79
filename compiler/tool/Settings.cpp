// Looks up targets and processors, and reconciles the options with a tuning file.

#include "tool/Settings.h"

#include "target/Platform.h"
#include "target/all/Targets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <set>

using llvm::Error;
using llvm::Expected;

namespace bfly {
namespace {

constexpr size_t maxTuningBytes = size_t{1} << 20;

Expected<const Cpu *> chooseCpu(const Architecture &architecture,
                                const std::optional<std::string> &name) {
  if (!name)
    return &architecture.cpus.front();
  if (const Cpu *cpu = *name == "native" ? &hostCpu(architecture) : findCpu(architecture, *name))
    return cpu;
  auto names = llvm::map_range(architecture.cpus, [](const Cpu &cpu) { return cpu.name; });
  return usageError("unknown CPU '" + *name + "'", "choose native, " + llvm::join(names, ", "));
}

} // namespace

Expected<Settings> Settings::choose(const ProgramOptions &options) {
  Settings settings;
  settings.options = options;
  settings.targetName = options.target.value_or(defaultTarget().name.str());
  const std::optional<TargetChoice> choice = findTargets(settings.targetName);
  if (!choice)
    return usageError("the target '" + settings.targetName + "' is not supported",
                      "choose " + llvm::join(targetNames(), ", "));
  settings.architecture = choice->architecture;
  settings.targets = choice->targets;
  BFLY_TRY(settings.cpu, chooseCpu(*choice->architecture, options.cpu));
  settings.goal = options.goal.value_or("speed");
  return settings;
}

Error Settings::readTuning(Session &session, const Program &program) {
  if (!options.tuning)
    return Error::success();
  const std::string &path = *options.tuning;
  BFLY_TRY(llvm::StringRef text, session.read(path, maxTuningBytes));
  BFLY_TRY(tuning, parseTuning(path, text, program));
  auto isVariant = [&](const Target *target) { return target->name == tuning->variant; };
  const std::optional<TargetChoice> tuned = findTargets(tuning->target);
  if (!tuned || llvm::none_of(tuned->targets, isVariant) ||
      !findCpu(*tuned->architecture, tuning->cpu) ||
      !llvm::is_contained({"speed", "size"}, tuning->goal))
    return errorAt({}, "the tuning file " + path + " names a target, CPU or goal that is unknown",
                   "make it again with 'bfly tune'");

  auto agree = [&](llvm::StringRef option, bool given, llvm::StringRef ours,
                   llvm::StringRef theirs) -> Error {
    if (!given || ours == theirs)
      return Error::success();
    return errorAt(
        {},
        llvm::formatv("the tuning file {0} is for {1} {2}, not {3}", path, option, theirs, ours),
        "leave out " + option + ", or give it to 'bfly tune' too");
  };
  BFLY_CHECK(agree("--target", options.target.has_value(), targetName, tuning->target));
  BFLY_CHECK(agree("--cpu", options.cpu.has_value(), cpu->name, tuning->cpu));
  BFLY_CHECK(agree("--optimize", options.goal.has_value(), goal, tuning->goal));
  targetName = tuning->target;
  architecture = tuned->architecture;
  targets = tuned->targets;
  cpu = findCpu(*architecture, tuning->cpu);
  goal = tuning->goal;
  if (tuning->compiler != BFLY_VERSION)
    session.warn("the tuning file " + path + " is from bfly " + tuning->compiler +
                 ", so its choices may no longer be the fastest");
  return Error::success();
}

TunedChoice Settings::choiceFor(const Program &program, const Kernel &kernel,
                                const Target *target) const {
  TunedChoice choice;
  if (tuning && target && target->name == tuning->variant)
    choice = tuning->kernels.at(kernel.name);
  for (llvm::StringRef option : options.strategies) {
    auto [name, text] = option.split(':');
    if (name == kernel.name && !text.empty())
      return {text.str()};
    if (text.empty() ||
        llvm::none_of(program.kernels, [&](const Kernel &other) { return other.name == name; }))
      choice = {option.str()};
  }
  return choice;
}

PlanOptions Settings::planOptions(const Target &target) const {
  PlanOptions planning{&target, &chiefTarget(), cpu,
                       goal == "size" ? PlanOptions::Size : PlanOptions::Speed};
  planning.patience.toImprove = options.search.value_or(0);
  return planning;
}

PlanOptions Settings::perCoefficient() const {
  PlanOptions planning = planOptions(chiefTarget());
  planning.perCoefficient = true;
  return planning;
}

Expected<std::vector<const Kernel *>> Settings::wantedKernels(const Program &program) const {
  if (program.kernels.empty())
    return errorAt({}, "the program has no kernel", "'bfly check' reports on its routines");
  auto named = [&](const std::string &name) {
    return llvm::find_if(program.kernels, [&](const Kernel &kernel) {
      return kernel.name == name || kernel.symbol == name;
    });
  };
  std::set<const Kernel *> wanted;
  for (const std::string &name : options.kernels) {
    if (named(name) == program.kernels.end())
      return usageError(
          "the program has no kernel '" + name + "'",
          "its kernels are " +
              llvm::join(llvm::map_range(program.kernels, std::mem_fn(&Kernel::name)), ", "));
    wanted.insert(&*named(name));
  }
  std::vector<const Kernel *> kernels;
  for (const Kernel &kernel : program.kernels)
    if (wanted.empty() || wanted.contains(&kernel))
      kernels.push_back(&kernel);
  return kernels;
}

const Cpu &hostCpu(const Architecture &architecture) {
  const Cpu *cpu = findCpu(architecture, llvm::sys::getHostCPUName());
  return cpu ? *cpu : architecture.cpus.front();
}

Expected<const Target *> hostTarget(llvm::ArrayRef<const Target *> targets) {
  if (!isOfHost(*targets[0]))
    return usageError("this processor cannot run " + targets[0]->name + " code, which is for " +
                          llvm::Triple(targets[0]->platform->defaultTriple()).getArchName(),
                      "leave out --target, or compile the kernels and run them on such a machine");
  const llvm::StringMap<bool> available = llvm::sys::getHostCPUFeatures();
  auto isAvailable = [&](llvm::StringRef feature) {
    return feature.empty() || available.lookup(feature.ltrim('+'));
  };
  for (const Target *target : targets)
    if (llvm::all_of(llvm::split(target->features, ','), isAvailable))
      return target;
  return usageError("this processor cannot run " + targets[0]->name + " code",
                    "use --target dispatch, which runs anywhere");
}

} // namespace bfly
