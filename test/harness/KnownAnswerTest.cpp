// The values of a real run of ML-KEM-768, which no round trip and no shared misreading can fake.

#include "harness/Testing.h"

#include <filesystem>

namespace harness {
namespace {

class MlKem768 : public testing::Test {
protected:
  void SetUp() override {
    const char *path = BFLY_SOURCE_DIR "/../shared/vectors/ML-KEM-768.txt";
    if (!std::filesystem::exists(path))
      GTEST_SKIP() << path << " is absent";
    vectors = readFile(path);
  }

  /// The line "NAME = HEX" that holds `count` polynomials, twelve bits a coefficient and least
  /// significant bit first. A name may also stand for something of another length.
  Values known(const std::string &name, size_t count) const {
    std::istringstream lines(vectors);
    for (std::string line; std::getline(lines, line);) {
      std::string hex = line.substr(line.rfind(' ') + 1);
      if ((" = " + line).find(" = " + name + " = ") == line.npos || hex.size() != count * 768)
        continue;
      Values words;
      for (size_t at = 0; at < hex.size(); at += 6) {
        auto byte = [&](int i) { return std::stoi(hex.substr(at + 2 * i, 2), nullptr, 16); };
        int bits = byte(0) | byte(1) << 8 | byte(2) << 16;
        words.insert(words.end(), {bits & 0xfff, bits >> 12});
      }
      return words;
    }
    throw std::runtime_error("the vectors lack " + name);
  }

  /// The same with signs.
  Values noise(const std::string &name, size_t count) const {
    Values words = known(name, count);
    for (int64_t &word : words)
      word = Range{-2, 2}.lift(word, 3329);
    return words;
  }

  std::string vectors;
};

TEST_F(MlKem768, TheDefaultTransformsAreThoseOfTheStandard) {
  Program program(Parameters{.ring = {3329, 256}});
  program.compile({"kernels.o"});
  Library library(program.file("kernels.o"));
  Kernel ntt = library.kernel(program.contract("ntt"));
  Kernel intt = library.kernel(program.contract("intt"));

  for (std::string name : {"s", "e", "r", "uᵈ"})
    for (int i = 0; i < 3; ++i) {
      auto part = [&](const Values &all) {
        return Values(&all[256 * i], all.data() + 256 * (i + 1));
      };
      Values plain = part(known(name, 3)), transformed = part(known("NTT(" + name + ")", 3));
      EXPECT_EQ(ntt({plain}).words, transformed) << name << i;
      EXPECT_EQ(intt({transformed}).words, plain) << name << i;
    }
}

TEST_F(MlKem768, ThePipelinesGiveTheKeyTheCiphertextAndTheMessage) {
  Program program(readFile(BFLY_SOURCE_DIR "/examples/mlkem768.bfly"));
  program.compile({"kernels.o"});
  Library library(program.file("kernels.o"));
  auto call = [&](const std::string &kernel, const Arguments &arguments) {
    return library.kernel(program.contract(kernel))(arguments).words;
  };

  EXPECT_EQ(call("t", {known("A", 9), noise("s", 3), noise("e", 3)}), known("t", 3));
  EXPECT_EQ(call("u", {known("A", 9), noise("r", 3), noise("e1", 3)}), known("u", 3));
  EXPECT_EQ(call("v", {known("t", 3), noise("r", 3), noise("e2", 1), known("μ", 1)}),
            known("v", 1));
  EXPECT_EQ(call("w", {known("NTT(s)", 3), known("uᵈ", 3), known("vᵈ", 1)}), known("w", 1));
}

} // namespace
} // namespace harness
