// Object code against the oracle: the examples, and programs from `bfly new` of every shape.

#include "harness/Examples.h"
#include "harness/Samples.h"
#include "harness/Testing.h"

#include <algorithm>
#include <filesystem>
#include <set>

namespace harness {
namespace {

using Example = ParameterTest;

TEST_P(Example, MatchesOracle) { EXPECT_EQ(loadExample(GetParam().name).findFault(), ""); }

INSTANTIATE_TEST_SUITE_P(, Example, testing::ValuesIn(examples()), nameOf);

TEST(Examples, NoneGoesUntested) {
  std::set<std::string> files, tested;
  for (const auto &entry : std::filesystem::directory_iterator(BFLY_SOURCE_DIR "/examples"))
    if (entry.path().extension() == ".bfly")
      files.insert(entry.path().stem());
  for (const Parameters &example : examples())
    tested.insert(example.name);
  EXPECT_EQ(files, tested);
}

TEST(Examples, OwnReducerIsPlaced) {
  auto reductions = loadExample("own_reducer").report({"--kernel", "intt"}).at("intt").reductions;
  EXPECT_TRUE(std::any_of(reductions.begin(), reductions.end(),
                          [](const auto &reduction) { return reduction.reducer == "shift_add"; }));
}

using NewProgram = ParameterTest;

TEST_P(NewProgram, MatchesOracle) { EXPECT_EQ(Program(GetParam()).findFault(), ""); }

INSTANTIATE_TEST_SUITE_P(BoundaryPrime, NewProgram, testing::ValuesIn(boundaryPrimes()), nameOf);
INSTANTIATE_TEST_SUITE_P(EverySize, NewProgram, testing::ValuesIn(everySize()), nameOf);
INSTANTIATE_TEST_SUITE_P(Sample, NewProgram, testing::ValuesIn(seededSample()), nameOf);

/// The polynomials of the line "NAME = HEX" that holds `count` of them, twelve bits a coefficient
/// and least significant bit first. A name may also stand for something of another length.
Arguments polynomials(const std::string &vectors, const std::string &name, size_t count) {
  std::istringstream lines(vectors);
  for (std::string line; std::getline(lines, line);) {
    std::string hex = line.substr(line.rfind(' ') + 1);
    if ((" = " + line).find(" = " + name + " = ") == line.npos || hex.size() != count * 768)
      continue;
    Arguments all(count);
    for (size_t at = 0; at < hex.size(); at += 6) {
      auto byte = [&](int i) { return std::stoi(hex.substr(at + 2 * i, 2), nullptr, 16); };
      int bits = byte(0) | byte(1) << 8 | byte(2) << 16;
      all[at / 768].insert(all[at / 768].end(), {bits & 0xfff, bits >> 12});
    }
    return all;
  }
  throw std::runtime_error("the vectors lack " + name);
}

void expectKnownAnswers(const Program &program, const std::string &vectors) {
  program.compile({"kernels.o"});
  Library library(program.file("kernels.o"));
  std::vector<Contract> contracts = program.contracts();
  Kernel ntt = library.kernel(contracts[0]), intt = library.kernel(contracts[1]),
         basemul = library.kernel(contracts[2]);

  for (std::string name : {"s", "e", "r", "uᵈ"}) {
    Arguments plain = polynomials(vectors, name, 3);
    Arguments transformed = polynomials(vectors, "NTT(" + name + ")", 3);
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(ntt({plain[i]}), transformed[i]) << name << i;
      EXPECT_EQ(intt({transformed[i]}), plain[i]) << name << i;
    }
  }

  // The public key is t = A s + e, all in the transformed domain.
  Arguments a = polynomials(vectors, "A", 9), s = polynomials(vectors, "NTT(s)", 3),
            sum = polynomials(vectors, "NTT(e)", 3);
  for (int entry = 0; entry < 9; ++entry) {
    Values product = basemul({a[entry], s[entry % 3]}), &row = sum[entry / 3];
    for (int p = 0; p < 256; ++p)
      row[p] = (row[p] + product[p]) % 3329;
  }
  EXPECT_EQ(sum, polynomials(vectors, "t", 3));
}

TEST(KnownAnswers, MlKem768) {
  const char *path = BFLY_SOURCE_DIR "/../shared/vectors/ML-KEM-768.txt";
  if (!std::filesystem::exists(path))
    GTEST_SKIP() << path << " is absent";
  expectKnownAnswers(loadExample("mlkem"), readFile(path));
  expectKnownAnswers(Program({.ring = {3329, 256}}), readFile(path));
}

} // namespace
} // namespace harness
