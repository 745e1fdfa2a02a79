#include "harness/Faults.h"

namespace harness {

static Library compileAndLoad(const Program &program) {
  program.compile({"kernels.o", "kernels.h", "kernels.ll"});
  return Library(program.file("kernels.o"));
}

Subject::Subject(const Parameters &parameters)
    : program(parameters), library(compileAndLoad(program)) {
  for (const Contract &contract : program.contracts())
    kernels.push_back(library.kernel(contract));
}

const Subject &Faults::subject() {
  static std::map<std::string, Subject> compiled;
  return compiled.try_emplace(GetParam().name, GetParam()).first->second;
}

Kernel faultyKernel(const std::string &symbol) {
  static Library library(BFLY_FAULTY_KERNELS);
  Contract contract = Parameters{.ring = {97, 16}}.contracts(standardOrder(16)).front();
  contract.symbol = symbol;
  return library.kernel(contract);
}

static std::vector<Parameters> subjects() {
  return {
      {.name = "mlkem", .ring = {3329, 256}},
      {.name = "private_order",
       .ring = {3329, 256},
       .input = Range{-3329, 3329},
       .output = Range{-14870, 14870},
       .nttInput = AnyWord,
       .nttOutput = Range{-16118, 16118},
       .anyOrder = true},
      {.name = "beyond_registers", .ring = {12289, 512}},
      {.name = "little_headroom", .ring = {18433, 64, true}, .input = AnyWord, .anyOrder = true},
      {.name = "no_headroom", .ring = {64513, 128}},
      {.name = "large_leaves", .ring = {4591, 64}},
      {.name = "below_a_vector", .ring = {17, 4}},
      {.name = "two", .ring = {2, 32, true}},
  };
}

INSTANTIATE_TEST_SUITE_P(, Faults, testing::ValuesIn(subjects()), nameOf);

} // namespace harness
