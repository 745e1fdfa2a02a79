#include "harness/Program.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace harness {

static const char *const Source = "program.bfly";

Command bfly(const Command &arguments) {
  const char *named = std::getenv("BFLY");
  return Command{named && *named ? named : BFLY_EXECUTABLE} + arguments;
}

Program::Program(const Parameters &parameters)
    : Program(parameters, outputOf(bfly({"new"}) + parameters.options())) {}

Program::Program(const Parameters &parameters, const std::string &text) : set(parameters) {
  writeFile(file(Source), text);
}

void Program::compile(const std::vector<std::string> &outputs, const Command &flags) const {
  Command command = bfly({"compile", file(Source)}) + flags;
  for (const std::string &output : outputs)
    command.insert(command.end(), {"-o", file(output)});
  outputOf(command);
}

Report Program::report(const Command &flags) const {
  return parseReport(outputOf(bfly({"report", file(Source), "--format", "json"}) + flags));
}

std::vector<Contract> Program::contracts() const {
  Values standard = standardOrder(set.ring.n);
  if (!set.anyOrder)
    return set.contracts(standard);

  Values order = report({"--kernel", "ntt"}).at("ntt").output.order, sorted = order;
  std::sort(sorted.begin(), sorted.end());
  if (sorted != standard)
    throw std::runtime_error("the reported order is not a permutation");
  return set.contracts(order);
}

std::string Program::findFault() const {
  compile({"kernels.o"});
  Library library(file("kernels.o"));
  for (const Contract &contract : contracts())
    if (std::string fault = library.kernel(contract).findFault(); !fault.empty())
      return fault;
  return "";
}

} // namespace harness
