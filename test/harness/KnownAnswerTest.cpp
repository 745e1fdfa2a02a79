// The values of a real run of ML-KEM-768, which no round trip and no shared misreading can fake.

#include "harness/Testing.h"

#include <filesystem>

namespace harness {
namespace {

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
  Kernel ntt = library.kernel(program.contract("ntt")),
         intt = library.kernel(program.contract("intt"));

  for (std::string name : {"s", "e", "r", "uᵈ"}) {
    Arguments plain = polynomials(vectors, name, 3);
    Arguments transformed = polynomials(vectors, "NTT(" + name + ")", 3);
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(ntt({plain[i]}).words, transformed[i]) << name << i;
      EXPECT_EQ(intt({transformed[i]}).words, plain[i]) << name << i;
    }
  }
}

TEST(KnownAnswers, MlKem768) {
  const char *path = BFLY_SOURCE_DIR "/../shared/vectors/ML-KEM-768.txt";
  if (!std::filesystem::exists(path))
    GTEST_SKIP() << path << " is absent";
  expectKnownAnswers(Program(Parameters{.ring = {3329, 256}}), readFile(path));
}

} // namespace
} // namespace harness
