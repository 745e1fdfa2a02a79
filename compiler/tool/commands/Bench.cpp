// `bfly bench`: times each kernel, or each multiplier in it.

#include "tool/Files.h"
#include "tool/Progress.h"
#include "tool/Proved.h"
#include "tool/Table.h"
#include "tool/Timing.h"
#include "tool/commands/Commands.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using llvm::Expected;
using llvm::formatv;

namespace bfly {
namespace {

/// One kernel, proved and loaded.
struct Entrant {
  std::string method;
  Counts counts;
  bool isDirect;
  Jit jit;
};

Expected<Entrant> enter(Pipeline &pipeline, const Kernel &kernel, const Target &running,
                        llvm::StringRef method) {
  BFLY_TRY(Build build, pipeline.build(&kernel));
  BFLY_TRY(std::string ir, emitOrReplan(pipeline, build));
  BFLY_TRY(Jit jit, Jit::load(ir, build));
  auto runs = [&](const Variant &variant) { return variant.target == &running; };
  const LoweredKernel &code = llvm::find_if(build.variants, runs)->kernels[0];
  return Entrant{method.str(), code.counts(), code.plan->isDirect(), std::move(jit)};
}

/// The program once for each multiplier, with no other to choose from.
std::map<std::string, std::unique_ptr<Pipeline>> forEachMethod(const Pipeline &original) {
  std::map<std::string, std::unique_ptr<Pipeline>> pipelines;
  for (const Routine &method : original.program.routines) {
    if (method.kind != RoutineKind::Multiplier)
      continue;
    Program program = original.program;
    for (Routine &routine : program.routines)
      if (routine.kind == RoutineKind::Multiplier)
        routine.eligible = routine.name == method.name;
    pipelines[method.name] = std::make_unique<Pipeline>(original.session, original.settings,
                                                        original.prelude, std::move(program));
  }
  return pipelines;
}

/// Adds a row for each entrant, the fastest first.
void race(Table &table, const Program &program, const Cpu &host, const Kernel &kernel,
          const Target &running, llvm::ArrayRef<Entrant> entrants) {
  const Progress progress("timing " + kernel.name);
  const std::vector<Timing> timings = timeRivals(
      program, kernel, llvm::to_vector(llvm::map_range(entrants, [](const Entrant &entrant) {
        return entrant.jit.entries[0];
      })));
  std::multimap<double, std::vector<std::string>> rows;
  for (auto [entrant, timing] : llvm::zip(entrants, timings)) {
    const Counts &counts = entrant.counts;
    const double floor = host.portFloor(counts, running);
    rows.insert({timing.cycles,
                 {kernel.name, entrant.method, formatv("{0:F1}", timing.nanoseconds),
                  formatv("{0:F0}", timing.cycles), formatv("{0:F0}", floor),
                  floor == 0 ? "-" : formatv("{0:F2}", timing.cycles / floor).str(),
                  std::to_string(counts.multiplies), std::to_string(counts.shuffles),
                  std::to_string(counts.instructions())}});
  }
  llvm::append_range(table, llvm::make_second_range(rows));
}

} // namespace

llvm::Error benchCommand(Session &session, const BenchOptions &options) {
  BFLY_TRY(auto pipeline, Pipeline::open(session, options));
  BFLY_TRY(const auto kernels, pipeline->wantedKernels());
  BFLY_TRY(const Target *running, hostTarget(pipeline->settings.targets));
  const Cpu &host = hostCpu(*pipeline->settings.architecture);
  std::map<std::string, std::unique_ptr<Pipeline>> methods;
  if (options.methods)
    methods = forEachMethod(*pipeline);

  Table table{{"kernel", "method", "ns", "cycles", "port floor", "ratio", "multiplies", "shuffles",
               "instructions"}};
  std::string notes;
  for (const Kernel &kernel : llvm::make_pointee_range(kernels)) {
    std::vector<Entrant> entrants;
    BFLY_TRY(Entrant chosen, enter(*pipeline, kernel, *running, "(chosen)"));
    entrants.push_back(std::move(chosen));
    for (auto &[name, rival] : methods) {
      if (!entrants[0].isDirect) {
        notes +=
            kernel.name + " multiplies over other primes, where the methods of q play no part\n";
        break;
      }
      const Kernel &same = rival->program.kernels[&kernel - pipeline->program.kernels.data()];
      if (Expected<Entrant> entrant = enter(*rival, same, *running, name))
        entrants.push_back(std::move(*entrant));
      else
        notes += "not with " + name + ": " + llvm::toString(entrant.takeError()) + "\n";
    }
    race(table, pipeline->program, host, kernel, *running, entrants);
  }
  if (!options.methods)
    for (std::vector<std::string> &row : table)
      row.erase(row.begin() + 1);
  const std::string heading = formatv("CPU: {0}, running {1} code, with the port floor of {2}\n",
                                      llvm::sys::getHostCPUName(), running->name, host.name);
  return writeFiles({{"-", heading + toString(table) + notes}}, {});
}

} // namespace bfly
