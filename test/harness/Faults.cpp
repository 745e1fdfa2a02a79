#include "harness/Faults.h"

namespace harness {

static Library compileAndLoad(const Program &program) {
  program.compile({"kernels.o", "kernels.h", "kernels.ll"});
  return Library(program.file("kernels.o"));
}

Subject::Subject(const Case &test) : program(test.load()), library(compileAndLoad(program)) {
  for (const Contract &contract : program.contracts())
    kernels.push_back(library.kernel(contract));
}

const Subject &Faults::subject() {
  static std::map<std::string, Subject> compiled;
  return compiled.try_emplace(GetParam().name, GetParam()).first->second;
}

Kernel faultyKernel(const std::string &symbol) {
  static Library library(BFLY_FAULTY_KERNELS);
  Contract contract = Parameters{.ring = {97, 16}}.contracts().front();
  contract.symbol = symbol;
  return library.kernel(contract);
}

/// Vectors, companions, a cache, an inversion, an explicit order and a chosen symbol. Each kernel
/// but the inversion is linear in its first input.
static Case pipeline() {
  return {"pipeline", R"(
    module pipeline;
    ring R = Z(193)[x] / (x^64 + 1);
    basis Hat = split(R, levels 5);
    transform forward: R -> Hat { ct levels 0..4; }
    transform backward: Hat -> R { gs levels 4..0; }
    order Halves(p) = p % 32 * 2 + floor(p / 32);
    type T = Hat in 0..255 order Halves;
    kernel prepare(a: R[2] in -2..2) -> T[2] with companions = each(i < 2, forward(a[i]));
    kernel dot(a: T[2] with companions, b: T[2]) -> R in 0..q-1
      = backward(sum(i < 2, a[i] * b[i]));
    kernel fill(a: T) -> T cache = a;
    kernel cached(a: T, b: T, c: T cache of b) -> T scale 5 = a * b symbol chosen_name;
    kernel invert(a: T) -> T = inverse(a);
  )"};
}

static std::vector<Case> subjects() {
  const std::vector<Parameters> sets{
      {.name = "mlkem", .ring = {3329, 256}},
      {.name = "private_order",
       .ring = {3329, 256},
       .input = Range{-3329, 3329},
       .output = Range{-14870, 14870},
       .nttInput = AnyWord,
       .nttOutput = Range{-16118, 16118},
       .anyOrder = true},
      {.name = "beyond_registers", .ring = {12289, 512}},
      {.name = "little_headroom", .ring = {18433, 64, Cyclic}, .input = AnyWord, .anyOrder = true},
      {.name = "no_headroom", .ring = {64513, 128}},
      {.name = "large_leaves", .ring = {4591, 64}},
      {.name = "below_a_vector", .ring = {17, 4}},
      {.name = "two", .ring = {2, 32, Cyclic}},
      {.name = "trinomial", .ring = {3457, 72, Trinomial}},
      {.name = "other_primes", .ring = {4591, 61, Prime}},
      {.name = "wide_words", .ring = {8380417, 64}, .bits = 32},
  };
  std::vector<Case> cases(sets.begin(), sets.end());
  cases.push_back(pipeline());
  return cases;
}

INSTANTIATE_TEST_SUITE_P(, Faults, testing::ValuesIn(subjects()), nameOf);

} // namespace harness
