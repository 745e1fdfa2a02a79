// Faults in the machine code and the files around it, which no result would show.

#include "harness/Faults.h"
#include "harness/Leaks.h"

namespace harness {
namespace {

// Users also build the IR themselves, and an optimiser is free to turn a mask into a branch.
TEST_P(Faults, NoDivisionOrSecretBranchOrAddressAtAnyOptimisationLevel) {
  const Program &program = subject().program;
  Command libraries{subject().library.path()};
  for (std::string level : {"-O0", "-O1", "-O2", "-O3"}) {
    std::string object = program.file("clang" + level + ".o");
    outputOf({BFLY_CLANG, level, "-c", program.file("kernels.ll"), "-o", object});
    Library library(object);
    libraries.push_back(library.path());
    EXPECT_EQ(library.findFault(program.contracts()), "") << level;
  }
  EXPECT_EQ(findLeak(libraries, program.contracts()), "");
}

TEST_P(Faults, NoIrThatTheNewestClangRefusesOrMakesWrongOrLeaky) {
  const char *clang = std::getenv("BFLY_NEWEST_CLANG");
  if (!clang)
    GTEST_SKIP() << "BFLY_NEWEST_CLANG names no compiler";
  const Program &program = subject().program;
  outputOf(
      {clang, "-O2", "-Werror", "-c", program.file("kernels.ll"), "-o", program.file("new.o")});
  Library library(program.file("new.o"));
  EXPECT_EQ(library.findFault(program.contracts()), "");
  EXPECT_EQ(findLeak({library.path()}, program.contracts()), "");
}

TEST(FaultControls, ADivisionAndASecretBranchOrAddressAreSeen) {
  EXPECT_TRUE(divides(BFLY_FAULTY_KERNELS));
  EXPECT_EQ(runOnSecrets({BFLY_FAULTY_KERNELS}, {"faulty_branch"}).status, Leaks);
  EXPECT_EQ(runOnSecrets({BFLY_FAULTY_KERNELS}, {"faulty_address"}).status, Leaks);
}

TEST_P(Faults, NoUndefinedSymbol) {
  EXPECT_EQ(outputOf({"nm", "--undefined-only", subject().program.file("kernels.o")}), "");
}

TEST_P(Faults, NoGlobalSymbolWithoutThePrefix) {
  auto symbols = tableOf({"nm", "--extern-only", subject().program.file("kernels.o")});
  EXPECT_GE(symbols.size(), subject().kernels.size());
  for (const Command &row : symbols)
    EXPECT_TRUE(row.back().starts_with(GetParam().name + "_") || row.back() == "chosen_name")
        << row.back();
}

TEST_P(Faults, NoStateThatThreadsWouldShare) {
  Command sizes = tableOf({"size", "--format=berkeley", subject().program.file("kernels.o")}).at(1);
  EXPECT_EQ(sizes.at(1), "0") << "bytes of writable data";
  EXPECT_EQ(sizes.at(2), "0") << "bytes of zeroed data";
}

// A missing note also makes the stack executable, so the linker's verdict is the one to read.
TEST_P(Faults, NoExecutableStack) {
  std::string flags;
  for (const Command &row : tableOf({"readelf", "--segments", "--wide", subject().library.path()}))
    if (row[0] == "GNU_STACK")
      flags = row.at(6);
  EXPECT_EQ(flags, "RW");
}

/// A program that assigns each kernel to a pointer of the type that its contract calls for, and
/// prints the table of a private order.
std::string headerUser(const Subject &subject, const std::string &table) {
  const int bits = subject.kernels[0].contract.bits;
  auto word = [&](const Layout &layout) {
    return (layout.range.isUnsigned(bits) ? "uint" : "int") + std::to_string(bits) + "_t";
  };

  std::ostringstream text;
  text << "#include \"kernels.h\"\n#include \"kernels.h\"\n#include <stdio.h>\n";
  for (const Kernel &kernel : subject.kernels) {
    const Contract &contract = kernel.contract;
    text << (contract.returnsFlag() ? "int (*" : "void (*") << contract.kernel << ")("
         << word(contract.output) << " *";
    for (const Layout &input : contract.inputs)
      text << ", const " << word(input) << " *";
    text << ") = " << contract.symbol << ";\n";
  }
  text << "int main(void) {\n";
  if (!table.empty())
    text << "for (int p = 0; p < " << subject.ring().n << "; ++p) printf(\"%d \", " << table
         << "[p]);\n";
  text << "return 0;\n}\n";
  return text.str();
}

TEST_P(Faults, NoHeaderThatFailsInC99OrCxxOrMisstatesTheOrder) {
  const Program &program = subject().program;
  std::string table, order;
  if (GetParam().set && GetParam().set->anyOrder) {
    table = GetParam().name + "_order";
    for (int place : subject().kernels[0].contract.output.order)
      order += std::to_string(place) + " ";
  }
  writeFile(program.file("user.c"), headerUser(subject(), table));

  for (const Command &compiler :
       {Command{"gcc", "-xc", "-std=c99"}, Command{BFLY_CLANG, "-xc++", "-std=c++11"}}) {
    outputOf(compiler + Command{"-Wall", "-Wextra", "-pedantic", "-Werror", program.file("user.c"),
                                "-xnone", program.file("kernels.o"), "-o", program.file("user")});
    EXPECT_EQ(outputOf({program.file("user")}), order) << toString(compiler);
  }
}

TEST_P(Faults, NoDifferenceBetweenTwoCompiles) {
  const Program &program = subject().program;
  std::map<std::string, std::string> first;
  for (const char *name : {"kernels.o", "kernels.h", "kernels.ll"})
    first[name] = readFile(program.file(name));
  program.compile({"kernels.o", "kernels.h", "kernels.ll"});
  for (const auto &[name, bytes] : first)
    EXPECT_TRUE(readFile(program.file(name)) == bytes) << name;
}

} // namespace
} // namespace harness
