// The command line.

#include "tool/Commands.h"

#include "llvm/Config/llvm-config.h"

#include <CLI/CLI.hpp>

using namespace bfly;

namespace {

CLI::App *addCommand(CLI::App &app, const char *name, const char *purpose, const char *example) {
  return app.add_subcommand(name, purpose)->footer(std::string("Example:\n  ") + example);
}

void addProgramOptions(CLI::App &command, ProgramOptions &options) {
  command.add_option("FILE", options.file, "A .bfly program, or - for standard input")->required();
  command.add_option("--target", options.target, "The instruction set: avx2");
  command.add_option("--cpu", options.cpu,
                     "The processor to tune for, or native. It adds no instructions");
  command.add_option("--optimize", options.goal, "What to make least: time or code (speed)")
      ->check(CLI::IsMember({"speed", "size"}));
  command
      .add_option("--strategy", options.strategies,
                  "[KERNEL:]TEXT: follow this strategy, as a report names it, and skip the search")
      ->allow_extra_args(false);
}

void addNoVerify(CLI::App &command, ProgramOptions &options) {
  command.add_flag("--no-verify", options.skipVerification, "Skip the proof, with a warning");
}

CLI::App *addNew(CLI::App &app, NewOptions &options) {
  CLI::App *command = addCommand(app, "new", "Print a program for a parameter set",
                                 "bfly new --q 3329 --n 256 --input -2..2 > mlkem.bfly");
  command->add_option("--q", options.q, "The modulus: a prime below 2^30, or a power of two")
      ->required();
  command->add_option("--n", options.n, "The degree, from 2 to 16384")->required();
  command->add_option("--name", options.name, "The prefix of every symbol (ring)");
  command->add_option("--ring", options.ring,
                      "negacyclic x^n+1, cyclic x^n-1, trinomial x^n-x^(n/2)+1, or prime x^n-x-1");
  command->add_option("--word", options.word, "Bits in a word (16, or 32 for q above 2^16)")
      ->check(CLI::IsMember({16, 32}));
  command->add_option("--levels", options.levels, "Splitting levels (as many as q and n allow)");
  command->add_option("--root", options.root, "The root of unity (the least of the order needed)");
  command->add_option("--input", options.input, "Coefficients going in: LO..HI or any (0..q-1)");
  command->add_option("--second-input", options.secondInput, "For polymul's b (as --input)");
  command->add_option("--output", options.output, "Coefficients coming out (0..q-1)");
  command->add_option("--ntt-input", options.nttInput, "Transformed values going in (0..q-1)");
  command->add_option("--ntt-output", options.nttOutput, "Transformed values coming out (0..q-1)");
  command->add_option("--order", options.order, "Of transformed values; any picks the fastest")
      ->check(CLI::IsMember({"standard", "any"}));
  return command;
}

CLI::App *addCompile(CLI::App &app, CompileOptions &options) {
  CLI::App *command = addCommand(app, "compile", "Verify a program's kernels and write their code",
                                 "bfly compile mlkem.bfly -o mlkem.o -o mlkem.h");
  addProgramOptions(*command, options);
  addNoVerify(*command, options);
  CLI::Option *output =
      command->add_option("-o", options.outputs, "A .ll, .s, .o or .h file (IR on standard output)")
          ->allow_extra_args(false);
  command->add_option("--omit-reduction", options.omittedReduction,
                      "Leave out the reduction with this id, to see what it is for");
  command->add_flag("--assert-bounds", options.assertBounds,
                    "Check the contracts and every reported bound at run time");
  command->add_option("--print", options.stage, "Print one of the compiler's stages instead")
      ->check(CLI::IsMember({"program", "network", "placement", "code"}))
      ->excludes(output);
  return command;
}

CLI::App *addReport(CLI::App &app, ReportOptions &options) {
  CLI::App *command = addCommand(app, "report", "Show excesses, and each reduction with its reason",
                                 "bfly report mlkem.bfly --kernel intt --witness");
  addProgramOptions(*command, options);
  command->add_option("--format", options.format, "text or json");
  command->add_option("-o", options.output, "Write to a file");
  command->add_option("--kernel", options.kernel, "Show only this kernel");
  command->add_flag("--all", options.everyReduction, "List like reductions one by one");
  command->add_flag("--witness", options.witnesses, "Add an input that needs each reduction");
  command->add_flag("--per-coefficient", options.perCoefficient,
                    "Place as few reductions as can be on a scalar machine, as papers do");
  return command;
}

CLI::App *addRun(CLI::App &app, RunOptions &options) {
  CLI::App *command = addCommand(app, "run", "Run a kernel on files of integers",
                                 "seq 256 | bfly run mlkem.bfly ntt -");
  addProgramOptions(*command, options);
  addNoVerify(*command, options);
  command->add_option("KERNEL", options.kernel, "The kernel's name")->required();
  command->add_option("INPUT", options.inputs, "One file for each argument");
  return command;
}

int run(int argc, char **argv) {
  CLI::App app("A compiler for number theoretic transforms.", "bfly");
  app.set_version_flag("--version", "bfly " BFLY_VERSION " with LLVM " LLVM_VERSION_STRING);
  app.footer("Example:\n  bfly new --q 7681 --n 256 | bfly compile - -o ntt.ll -o ntt.h");
  app.require_subcommand(0, 1);

  NewOptions newOptions;
  CompileOptions compileOptions;
  ReportOptions reportOptions;
  RunOptions runOptions;
  ProgramOptions options;
  const CLI::App *create = addNew(app, newOptions);
  const CLI::App *compile = addCompile(app, compileOptions);
  const CLI::App *report = addReport(app, reportOptions);
  const CLI::App *execute = addRun(app, runOptions);
  CLI::App *bench = addCommand(app, "bench", "Time each kernel, beside its counts and port floor",
                               "bfly bench mlkem.bfly");
  addProgramOptions(*bench, options);
  addNoVerify(*bench, options);
  CLI::App *check =
      addCommand(app, "check", "Audit reductions placed by hand", "bfly check asm.bfly");
  check->add_option("FILE", options.file, "A .bfly program, or - for standard input")->required();
  CLI::App *verify = addCommand(app, "verify", "Prove LLVM IR against the contract that it carries",
                                "bfly verify mlkem.ll");
  verify->add_option("FILE", options.file, "A .ll file, or - for standard input")->required();

  Session session;
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &helpOrVersion) {
    return app.exit(helpOrVersion);
  } catch (const CLI::ParseError &error) {
    std::string command =
        app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    return session.finish(usageError(error.what(), "see 'bfly " + command + "--help'"));
  }
  return session.finish(*create    ? newCommand(newOptions)
                        : *compile ? compileCommand(session, compileOptions)
                        : *report  ? reportCommand(session, reportOptions)
                        : *execute ? runCommand(session, runOptions)
                        : *bench   ? benchCommand(session, options)
                        : *check   ? checkCommand(session, options)
                        : *verify  ? verifyCommand(session, options.file)
                                   : usageError("no command given", "see 'bfly --help'"));
}

} // namespace

int main(int argc, char **argv) {
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc &) {
    std::fputs("bfly: error: out of memory\n", stderr);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "bfly: error: %s\n", error.what());
  }
  return 1;
}
