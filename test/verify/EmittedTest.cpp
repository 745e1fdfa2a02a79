// The verifier on what the compiler really emits: as it is, broken, and harmlessly edited.

#include "Kernel.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <functional>
#include <random>

using namespace llvm;

namespace bfly::verify::test {
namespace {

/// The unverified IR for a parameter set, after any further stages of a shell pipeline.
std::string emit(const std::string &parameters, const std::string &rest = "") {
  return runBfly(formatv("new {0} | $bfly compile - --no-verify {1}", parameters, rest));
}

using Groups = SmallVector<StringRef>;
using Edit = std::function<std::string(const Groups &)>;

/// A module as lines. An edit rewrites a line that matches a pattern, given the pattern's groups.
class Lines {
public:
  explicit Lines(const std::string &text) {
    for (const StringRef line : split(text, '\n'))
      lines.push_back(line.str());
  }

  std::string editAll(const std::string &pattern, const Edit &edit) const {
    return editSome(pattern, edit, matching(pattern));
  }

  /// Some modules, each with one seeded choice of line edited.
  std::vector<std::string> mutants(const std::string &pattern, const Edit &edit) const {
    std::vector<size_t> places = matching(pattern);
    std::shuffle(places.begin(), places.end(), std::mt19937(1));
    std::vector<std::string> texts;
    for (const size_t place : ArrayRef(places).take_front(4))
      texts.push_back(editSome(pattern, edit, place));
    return texts;
  }

private:
  std::vector<size_t> matching(const std::string &pattern) const {
    const Regex regex(pattern);
    std::vector<size_t> places;
    for (size_t place = 0; place < lines.size(); ++place)
      if (regex.match(lines[place]))
        places.push_back(place);
    EXPECT_FALSE(places.empty()) << "no line matches " << pattern;
    return places;
  }

  std::string editSome(const std::string &pattern, const Edit &edit,
                       ArrayRef<size_t> places) const {
    const Regex regex(pattern);
    std::vector<std::string> edited = lines;
    for (const size_t place : places) {
      Groups groups;
      regex.match(lines[place], &groups);
      edited[place] = edit(groups);
    }
    return join(edited, "\n");
  }

  std::vector<std::string> lines;
};

/// An edit from a format in which {i} is group i.
Edit into(const std::string &format) {
  return [format](const Groups &groups) {
    std::string text = format;
    for (size_t i = 0; i < groups.size(); ++i)
      while (StringRef(text).contains(formatv("{{{0}}", i).str()))
        text = replaced(text, formatv("{{{0}}", i), groups[i].str());
    return text;
  };
}

const std::string binary = "^ *(%[^ ]+) = (add|sub|mul) <16 x i16> (%[^ ]+), (%[^ ]+)$";
const std::string vectorStore = "^ *store [a-z ]*<16 x i16> (%[^ ]+), ptr (%[^ ]+), align 2$";

/// One prime for each kind of arithmetic: lazy, with no headroom, and unsigned.
class Emitted : public testing::TestWithParam<int> {
protected:
  void SetUp() override { ASSERT_TRUE(isProved(text)); }

  void expectRejected(const std::string &pattern, const Edit &edit, const std::string &words = "") {
    for (const std::string &mutant : lines.mutants(pattern, edit))
      EXPECT_TRUE(isRejected(mutant, words)) << pattern;
  }

  const std::string parameters = formatv("--q {0} --n 32", GetParam());
  const std::string text = emit(parameters);
  const Lines lines{text};
};

INSTANTIATE_TEST_SUITE_P(Primes, Emitted, testing::Values(3329, 18433, 40961),
                         testing::PrintToStringParamName());

TEST_P(Emitted, ADroppedCorrectionIsRejected) {
  expectRejected("^ *(%[^ ]+) = call <16 x i16> @llvm.umin[^(]*\\(<16 x i16> (%[^ ]+),",
                 into("{1} = bitcast <16 x i16> {2} to <16 x i16>"));
}

TEST_P(Emitted, AChangedTwiddleIsRefuted) {
  // Every constant of the first vector changes, so that no lane of padding can hide it.
  const auto mutants = lines.mutants(
      "^(@.*constant [^]]*] \\[)((i16 -?[0-9]+, ){16})(.*)$", [](const Groups &groups) {
        std::string text = groups[1].str();
        for (const StringRef entry : split(groups[2].drop_back(2), ", "))
          text += formatv("i16 {0}, ", std::stoi(entry.drop_front(4).str()) ^ 64);
        return text + groups[4].str();
      });
  for (const std::string &mutant : mutants)
    EXPECT_TRUE(is(Verdict::Refuted, mutant, "should be"));
}

TEST_P(Emitted, OneChangedConstantIsRejected) {
  expectRejected("^(@ring_i?ntt.*constant [^]]*] \\[(i16 -?[0-9]+, ){5}i16 )(-?[0-9]+)(.*)$",
                 [](const Groups &groups) {
                   return groups[1].str() + std::to_string(std::stoi(groups[3].str()) ^ 1024) +
                          groups[4].str();
                 });
}

TEST_P(Emitted, ASwappedShuffleIndexIsRefuted) {
  for (const std::string &mutant :
       lines.mutants("^(.* = shufflevector <16 x i16> %[^ ]+, <16 x i16> %.* <)(i32 [0-9]+), "
                     "(i32 [0-9]+)(.*)$",
                     into("{1}{3}, {2}{4}")))
    EXPECT_TRUE(is(Verdict::Refuted, mutant, "should be"));
}

TEST_P(Emitted, AnAddForASubtractIsRejected) {
  expectRejected("^(.*) = sub (<16 x i16> .*)$", into("{1} = add {2}"));
}

TEST_P(Emitted, AWidenedInputRangeIsRejected) {
  const std::string range = GetParam() < 32768 ? "i64 -32768, i64 32767" : "i64 0, i64 65535";
  EXPECT_TRUE(isRejected(lines.editAll(R"(^(.*"input".*"range", )i64 0, i64 [0-9]+(.*)$)",
                                       into("{1}" + range + "{2}"))));
}

TEST_P(Emitted, ANarrowedOutputRangeIsRejected) {
  expectRejected(R"(^(.*"output".*"range", )i64 0(.*)$)", into("{1}i64 1{2}"), "only known to lie");
}

TEST_P(Emitted, AStoreOutOfBoundsIsRefuted) {
  for (const std::string &mutant :
       lines.mutants(vectorStore, into("%past = getelementptr i8, ptr %out, i64 34\n"
                                       "store <16 x i16> {1}, ptr %past, align 2\n{0}")))
    EXPECT_TRUE(is(Verdict::Refuted, mutant, "out of bounds"));
}

TEST_P(Emitted, ADroppedStoreIsRejected) { expectRejected("^ *store .*, ptr %out,.*", into("")); }

TEST_P(Emitted, ABranchOnDataIsRejected) {
  expectRejected("^ *ret void$",
                 into("%secret = load i16, ptr %out\n%zero = icmp eq i16 %secret, 0\n"
                      "br i1 %zero, label %leak, label %leave\nleak:\nret void\nleave:\nret void"),
                 "may depend on data");
}

TEST_P(Emitted, CommutedOperationsAreProved) {
  EXPECT_TRUE(
      isProved(lines.editAll(replaced(binary, "sub|", ""), into("{1} = {2} <16 x i16> {4}, {3}"))));
  EXPECT_TRUE(isProved(lines.editAll("^(.*@llvm.(umin|uadd|x86)[^(]*)\\((.*%.*), (.*%.*)\\)$",
                                     into("{1}({4}, {3})"))));
}

TEST_P(Emitted, SubtractionByNegationIsProved) {
  EXPECT_TRUE(isProved(lines.editAll(replaced(binary, "add|sub|mul", "sub"),
                                     into("{1}.minus = sub <16 x i16> zeroinitializer, {4}\n"
                                          "{1} = add <16 x i16> {1}.minus, {3}"))));
}

TEST_P(Emitted, AnExtraReductionIsProved) {
  const std::string reduce = formatv("%less = sub <16 x i16> {{1}, splat (i16 {0})\n", GetParam());
  for (const std::string &edited : lines.mutants(
           replaced(vectorStore, "ptr (%[^ ]+)", "ptr %out"),
           into(reduce + "%least = call <16 x i16> @llvm.umin.v16i16(<16 x i16> {1}, <16 x i16> "
                         "%less)\nstore <16 x i16> %least, ptr %out, align 2")))
    EXPECT_TRUE(isProved(edited));
}

TEST(EveryReduction, IsNeededForTheProof) {
  for (const char *parameters : {"--q 7681 --n 32", "--q 3 --n 16"})
    for (int id = 1; id <= 4; ++id)
      EXPECT_TRUE(isRejected(emit(parameters, formatv("--omit-reduction {0}", id))))
          << parameters << " without " << id;
}

TEST(BoundChecks, AreRefused) {
  auto verdicts = verifyModule(MemoryBufferRef(emit("--q 3329 --n 32", "--assert-bounds"), "x.ll"));
  if (verdicts)
    EXPECT_TRUE(none_of(*verdicts, [](auto &kernel) { return kernel.verdict == Verdict::Proved; }));
  else
    EXPECT_NE(toString(verdicts.takeError()).find("no contract"), std::string::npos);
}

TEST(Optimised, CodeIsProved) {
  for (const char *parameters :
       {"--q 3329 --n 256", "--q 40961 --n 64", "--q 2 --n 32", "--q 8191 --n 64", "--q 13 --n 32"})
    EXPECT_TRUE(isProved(emit(parameters, "| '" BFLY_OPT "' -O2 -S"))) << parameters;
}

TEST(Contracts, OfEveryKindAreProved) {
  const char *options[] = {"--n 64",
                           "--n 4 --ring cyclic --input=any --ntt-input=0..65535 --output=any",
                           "--n 32 --order any --input=0..1 --second-input=-3..3",
                           "--n 32 --ring cyclic --input=1..2 --output=any --ntt-output=any"};
  for (const int q : {2, 3, 257, 3329, 7681, 12289, 18433, 32749, 40961, 64513, 65521})
    for (const char *option : options)
      EXPECT_TRUE(isProved(emit(formatv("--q {0} {1}", q, option)))) << q << " " << option;
}

TEST(Contracts, InOtherRingsAndWordsAreProved) {
  for (const char *parameters :
       {"--q 3457 --n 72 --ring trinomial", "--q 109 --n 54", "--q 13 --n 21 --ring cyclic",
        "--q 4591 --n 23 --ring prime", "--q 2048 --n 19 --ring cyclic --second-input=-1..1",
        "--q 8380417 --n 32", "--q 1073479681 --n 16 --input=-2..2"})
    for (const char *target : {"avx2", "avx512", "portable"})
      EXPECT_TRUE(isProved(emit(parameters, formatv("--target {0}", target))))
          << parameters << " " << target;
}

TEST(WideWords, EachWrongOperationIsRejected) {
  const Lines lines(emit("--q 8380417 --n 16"));
  for (const std::string &mutant :
       lines.mutants("^(.*) = sub (<8 x i32> .*)$", into("{1} = add {2}")))
    EXPECT_TRUE(isRejected(mutant));
  for (const std::string &mutant :
       lines.mutants("^(.*) = mul (<4 x i64> .*)$", into("{1} = add {2}")))
    EXPECT_TRUE(isRejected(mutant));
}

std::string emitInverse(int q, int n, int levels, const std::string &range) {
  return runBfly("compile - --no-verify",
                 formatv("ring R = Z({0})[x] / (x^{1} + 1);\nbasis Hat = split(R, levels {2});\n"
                         "kernel k(a: Hat in {3}) -> Hat in 0..{0} = inverse(a);\n",
                         q, n, levels, range));
}

TEST(Inverses, OfEachDegreeAreProvedAndTheirMutantsAreNot) {
  for (const auto &[n, levels] : {std::pair{32, 5}, {32, 4}, {48, 4}, {64, 4}}) {
    const std::string text = emitInverse(7681, n, levels, "0..7680");
    EXPECT_TRUE(isProved(text)) << n << " with " << levels;
    for (const std::string &mutant :
         Lines(text).mutants("^(.*) = sub (<.* x i16> .*)$", into("{1} = add {2}")))
      EXPECT_TRUE(isRejected(mutant)) << n << " with " << levels;
  }
}

TEST(Inverses, OnShortRangesAreProved) {
  // Here even half of a product has a value mod q.
  for (const char *range :
       {"0..1", "0..2", "1..2", "-1..1", "-2..-1", "255..256", "300..301", "0..200"})
    EXPECT_TRUE(isProved(emitInverse(769, 16, 4, range))) << range;
  EXPECT_TRUE(isProved(emitInverse(193, 64, 5, "0..255")));
}

std::string emitRecoding(const std::string &from, const std::string &to) {
  return runBfly(
      "compile - --no-verify",
      formatv("ring R = Z(3329)[x] / (x^32 + 1);\nkernel k(a: R {0}) -> R {1} = a;\n", from, to));
}

/// Each way, for a width that merges words and for two that do not.
class Encoded : public testing::TestWithParam<std::tuple<int, bool>> {
protected:
  void SetUp() override { ASSERT_TRUE(is(Verdict::Proved, text, "every bit of its encodings")); }

  const int bits = std::get<0>(GetParam());
  const bool isResult = std::get<1>(GetParam());
  const std::string type = formatv("compressed {0} packed {0}", bits);
  const std::string text =
      isResult ? emitRecoding("in 0..q - 1", type) : emitRecoding(type, "in 0..q - 1");
  const Lines lines{text};
};

INSTANTIATE_TEST_SUITE_P(Widths, Encoded,
                         testing::Combine(testing::Values(4, 10, 11), testing::Bool()));

TEST_P(Encoded, EachConstantMatters) {
  SmallVector<StringRef> groups;
  ASSERT_TRUE(Regex(R"(constant \[[0-9]+ x i16\] \[([^]]*)\])").match(text, &groups));
  const std::vector<std::string> words(split(groups[1], ", ").begin(),
                                       split(groups[1], ", ").end());
  for (size_t place = 0; place < words.size(); place += 16) {
    std::vector<std::string> wrong = words;
    wrong[place] = formatv("i16 {0}", std::stoi(words[place].substr(4)) / 2);
    EXPECT_TRUE(isRejected(replaced(text, groups[1].str(), join(wrong, ", ")))) << place;
  }
}

TEST_P(Encoded, AnotherWidthInTheContractIsRejected) {
  EXPECT_TRUE(isRejected(replaced(replaced(text, formatv("\"compressed\", i64 {0}", bits),
                                           formatv("\"compressed\", i64 {0}", bits - 1)),
                                  formatv("i64 0, i64 {0},", (1 << bits) - 1),
                                  formatv("i64 0, i64 {0},", (1 << (bits - 1)) - 1))));
}

TEST_P(Encoded, AnAccessOfOneByteMoreIsRefuted) {
  const std::string access = isResult ? "store <1 x i8> zeroinitializer, ptr %past, align 1"
                                      : "%byte = load <1 x i8>, ptr %past, align 1";
  auto at = [&](int offset) {
    return replaced(text, "entry:",
                    formatv("entry:\n%past = getelementptr i8, ptr %{0}, i64 {1}\n{2}",
                            isResult ? "out" : "a", offset, access));
  };
  EXPECT_TRUE(is(Verdict::Refuted, at(4 * bits), "out of bounds"));
  if (!isResult) {
    EXPECT_TRUE(isProved(at(4 * bits - 1)));
  }
}

// 315 / 2^15 is near enough to 32 / q for every residue.
TEST(Rounding, MustWrapAtTheTop) {
  Kernel kernel{.out = "0 31", .body = "%t = mulhrs %x, #315\n%r = and V %t, #31"};
  auto compressed = [&] {
    return replaced(kernel.text(), "!\"standard\"}\n!6",
                    "!\"standard\", !\"compressed\", i64 5}\n!6");
  };
  EXPECT_TRUE(isProved(compressed()));
  // Only values from q - 52 on round up to 32.
  kernel.body = "%r = mulhrs %x, #315";
  EXPECT_TRUE(isRejected(compressed(), "rounded to 5 bits"));
}

TEST(SpareBits, MustBeZero) {
  const std::string text = runBfly(
      "compile - --no-verify --target portable",
      "ring R = Z(17)[x] / (x^9 + 1);\nkernel k(a: R in any) -> R compressed 3 packed 3 = a;");
  ASSERT_TRUE(isProved(text));
  EXPECT_TRUE(isRejected(replaced(text, "ret void",
                                  "%last = getelementptr i8, ptr %out, i64 3\n"
                                  "store <1 x i8> <i8 128>, ptr %last, align 1\nret void"),
                         "spare bits"));
}

TEST(SmallResults, MustFitOverTheIntegers) {
  const std::string text = emitRecoding("in -2..2", "in -2..2");
  ASSERT_TRUE(isProved(text));
  EXPECT_TRUE(isRejected(
      Lines(text).editAll(R"(^(.*"output".*"range", )i64 -2(.*)$)", into("{1}i64 -1{2}"))));
}

TEST(Phases, MustCoverTheDeclaredRanges) {
  const std::string text =
      runBfly("compile - --no-verify --strategy mod4289x7937/block=16",
              "ring R = Z(4591)[x] / (x^37 - x - 1);\n"
              "kernel k(a: R in -2295..2295, b: R in -100..100) -> R in 0..4590 = a * b;\n");
  ASSERT_TRUE(is(Verdict::Proved, text, "phases"));
  // The phases are still right for a wider b, but the integer product no longer fits.
  const std::string wider =
      Lines(text).editAll("^(.*)i64 -100, i64 100(.*)$", into("{1}i64 -300, i64 300{2}"));
  EXPECT_TRUE(isRejected(wider, "brings the product of the moduli to 34041793"));
}

} // namespace
} // namespace bfly::verify::test
