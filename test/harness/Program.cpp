#include "harness/Program.h"

#include "harness/Reader.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace harness {

static const char *const Source = "program.bfly";

Command bfly(const Command &arguments) {
  const char *named = std::getenv("BFLY");
  return Command{named && *named ? named : BFLY_EXECUTABLE} + arguments;
}

static std::vector<std::string> definitionsIn(const Command &flags) {
  std::vector<std::string> definitions;
  for (size_t at = 1; at < flags.size(); ++at)
    if (flags[at - 1] == "-D")
      definitions.push_back(flags[at]);
  return definitions;
}

Program::Program(const Parameters &parameters, Command flags)
    : flags(std::move(flags)), promised(parameters.contracts()) {
  writeFile(file(Source), outputOf(bfly({"new"}) + parameters.options()));
}

Program::Program(const std::string &text, Command flags)
    : flags(std::move(flags)), promised(readContracts(text, definitionsIn(this->flags))) {
  writeFile(file(Source), text);
}

void Program::compile(const std::vector<std::string> &outputs, const Command &more) const {
  Command command = bfly({"compile", file(Source)}) + flags + more;
  for (const std::string &output : outputs)
    command.insert(command.end(), {"-o", file(output)});
  outputOf(command);
}

Report Program::report(const Command &more) const {
  Command command = bfly({"report", file(Source), "--format", "json"}) + flags + more;
  // No test reads the lower bound, which takes a second for each kernel.
  if (std::ranges::find(command, "--search") == command.end())
    command.insert(command.end(), {"--search", "0"});
  return parseReport(outputOf(command));
}

Values Program::privateOrder(const Contract &contract, size_t array) const {
  ReportedKernel kernel = report({"--kernel", contract.kernel}).at(contract.kernel);
  const size_t inputs = contract.inputs.size();
  Values order = (array < inputs    ? kernel.inputs.at(array)
                  : array == inputs ? kernel.output
                                    : kernel.outputs.at(array - inputs))
                     .order;
  Values sorted = order;
  std::ranges::sort(sorted);
  if (sorted != standardOrder(contract.ring.n))
    throw std::runtime_error("the reported order is not a permutation");
  return order;
}

const std::vector<Contract> &Program::contracts() const {
  std::map<std::pair<int, int>, Values> orders;
  for (Contract &contract : promised)
    for (size_t i = 0, inputs = contract.inputs.size(); i <= inputs + contract.laterOutputs.size();
         ++i) {
      Layout &layout = i < inputs    ? contract.inputs[i]
                       : i == inputs ? contract.output
                                     : contract.laterOutputs[i - inputs - 1];
      if (!layout.order.empty())
        continue;
      Values &order = orders[{layout.basis.levels(), layout.basis.root()}];
      if (order.empty())
        order = privateOrder(contract, i);
      layout.order = order;
    }
  return promised;
}

const Contract &Program::contract(const std::string &kernel) const {
  for (const Contract &contract : contracts())
    if (contract.kernel == kernel)
      return contract;
  throw std::invalid_argument("the program has no kernel named " + kernel);
}

std::string Program::findFault() const {
  if (std::ranges::find(flags, "scalar") == flags.end()) {
    compile({"kernels.o"});
    return Library(file("kernels.o")).findFault(contracts());
  }
  // With no library, the link fails if the code calls anything. What is undefined traps.
  compile({"kernels.c", "kernels.h"});
  outputOf({"gcc", "-std=c90", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Werror", "-O1",
            "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error", "-shared", "-fPIC",
            "-nostdlib", "-Wl,-z,defs", "-include", file("kernels.h"), file("kernels.c"), "-o",
            file("kernels.so")});
  return Library(file("kernels.so")).findFault(contracts());
}

} // namespace harness
