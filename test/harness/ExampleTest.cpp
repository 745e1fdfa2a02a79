// Every program under examples/, compiled, verified and run against the oracle.

#include "harness/Reader.h"
#include "harness/Testing.h"

#include <algorithm>
#include <filesystem>
#include <regex>

namespace harness {
namespace {

namespace fs = std::filesystem;

const char *const Folder = BFLY_SOURCE_DIR "/examples";

std::vector<Case> examples() {
  std::vector<Case> all;
  for (const auto &entry : fs::recursive_directory_iterator(Folder)) {
    // The programs of the audit are about other libraries' code.
    if (entry.path().extension() != ".bfly" || entry.is_directory() ||
        entry.path().parent_path().filename() == "audit")
      continue;
    std::string name = entry.path().lexically_relative(Folder).replace_extension();
    std::ranges::replace_if(name, [](char c) { return !std::isalnum(c); }, '_');
    // The oracle makes the plain call. A drop-in's own is tested inside its library.
    all.emplace_back(
        name, std::regex_replace(readFile(entry.path()), std::regex(" call \\([^)]*\\)"), ""));
  }
  std::ranges::sort(all, {}, &Case::name);
  return all;
}

using Example = CaseTest;

TEST_P(Example, MatchesOracle) { EXPECT_EQ(GetParam().load().findFault(), ""); }

TEST_P(Example, MatchesOracleInNeon) {
  EXPECT_EQ(GetParam().load({"--target", "neon"}).findFault(), "");
}

TEST_P(Example, MatchesOracleInScalarC) {
  EXPECT_EQ(GetParam().load({"--target", "scalar"}).findFault(), "");
}

INSTANTIATE_TEST_SUITE_P(, Example, testing::ValuesIn(examples()), nameOf);

/// As each scheme's own code has it. One that does not split has a small second operand instead.
struct Scheme {
  const char *name;
  Ring ring;
  int levels;
  int root;
  int small = 0;
};

const Scheme Schemes[] = {
    {"ML-KEM", {3329, 256}, 7, 17},
    {"Kyber, round 1", {7681, 256}, 8, 62},
    {"FN-DSA-512", {12289, 512}, 9, 49},
    {"FN-DSA-1024 and NewHope-1024", {12289, 1024}, 10, 7},
    {"NewHope-512", {12289, 512}, 9, 10968},
    {"HAWK", {18433, 1024}, 10, 19},
    {"HAETAE", {64513, 256}, 8, 426},
    {"BAT-257", {257, 512}, 7, 3},
    {"BAT-769", {769, 1024}, 7, 343},
    {"BAT-64513", {64513, 1024}, 7, 45056},
    {"SWIFFT", {257, 64}, 6, 42},
    {"NTTRU", {7681, 768, Trinomial}, 8, 20},
    {"NTRU+768", {3457, 768, Trinomial}, 7, 22},
    {"NTRU+864", {3457, 864, Trinomial}, 7, 9},
    {"NTRU+1152", {3457, 1152, Trinomial}, 7, 9},
    {"ML-DSA", {8380417, 256}, 8, 1753},
    {"sntrup761", {4591, 761, Prime}, 0, 1, 1},
    {"LAC-512", {251, 512}, 0, 1, 1},
    {"LAC-1024", {251, 1024}, 0, 1, 1},
    {"Saber", {8192, 256}, 0, 1, 4},
    {"NTRU-HPS-509", {2048, 509, Cyclic}, 0, 1, 1},
};

// The test above takes a program at its word. This one holds the programs to the schemes.
TEST(Examples, HaveTheRingAndBasisOfEveryScheme) {
  std::vector<Contract> contracts;
  for (const Case &example : examples())
    std::ranges::copy(readContracts(example.text), std::back_inserter(contracts));

  for (const Scheme &scheme : Schemes) {
    auto serves = [&](const Contract &contract) {
      auto isSmall = [&](const Layout &input) {
        return input.range == Range{-scheme.small, scheme.small};
      };
      return contract.ring == scheme.ring &&
             contract.output.basis == Basis(scheme.ring, scheme.levels, scheme.root) &&
             (!scheme.small || std::ranges::any_of(contract.inputs, isSmall));
    };
    EXPECT_TRUE(std::ranges::any_of(contracts, serves)) << scheme.name;
  }
}

TEST(Examples, HaveBothTransformsInTheRingOfEachPaper) {
  const std::map<std::string, Ring> papers{{"seiler-7681", {7681, 256}},
                                           {"seiler-12289", {12289, 1024}},
                                           {"scott-12289", {12289, 1024}},
                                           {"scott-8383489", {8383489, 512}},
                                           {"scott-16760833", {16760833, 1024}},
                                           {"scott-65537", {65537, 1024}},
                                           {"longa-naehrig", {12289, 1024}},
                                           {"shoup", {12289, 1024}},
                                           {"harvey", {12289, 1024}},
                                           {"plantard-7681", {7681, 256}},
                                           {"plantard-12289", {12289, 1024}}};
  for (const auto &[name, ring] : papers) {
    Program program(readFile(Folder + ("/papers/" + name) + ".bfly"));
    EXPECT_EQ(program.contract("ntt").ring, ring) << name;
    EXPECT_EQ(program.contract("ntt").output.basis.leafDegree(), 1) << name;
    EXPECT_EQ(program.contract("intt").inputs.at(0).basis.leafDegree(), 1) << name;
  }
}

// The library's own assertions see only the values of real exchanges, and never the extremes.
TEST(Examples, MeetTheContractsOfMlkemNativesHooks) {
  // 2^16 is 2285 mod q.
  const struct {
    const char *kernel;
    Range input, output;
    int scale;
  } hooks[] = {{"ntt", {-3328, 3328}, {-26631, 26631}, 1}, {"intt", AnyWord, {-26631, 26631}, 2285},
               {"reduce", AnyWord, {0, 3328}, 1},          {"tomont", AnyWord, {-3328, 3328}, 2285},
               {"mulcache", AnyWord, {-3328, 3328}, 1},    {"permute", {0, 3328}, {0, 3328}, 1},
               {"tobytes", {0, 3328}, {0, 3328}, 1},       {"frombytes", {0, 4095}, {0, 4095}, 1}};
  Program program(readFile(Folder + std::string("/mlkem-native/bfly_mlkem.bfly")));
  for (const auto &hook : hooks) {
    SCOPED_TRACE(hook.kernel);
    const Contract &contract = program.contract(hook.kernel);
    EXPECT_EQ(contract.inputs[0].range, hook.input);
    EXPECT_EQ(contract.output.range, hook.output);
    EXPECT_EQ(contract.output.scale, hook.scale);
  }
}

TEST(Examples, OwnReducerIsPlaced) {
  Program program(readFile(Folder + std::string("/own_reducer.bfly")));
  auto reductions = program.report({"--kernel", "intt"}).at("intt").reductions;
  EXPECT_TRUE(std::ranges::any_of(
      reductions, [](const auto &reduction) { return reduction.reducer == "shift_add"; }));
}

} // namespace
} // namespace harness
