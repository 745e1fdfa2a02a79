// Declares the options of each command to CLI11.

#include "tool/commands/CommandLine.h"

#include "target/Platform.h"
#include "target/all/Targets.h"
#include "tool/Print.h"
#include "tool/commands/Commands.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

#include <CLI/CLI.hpp>

namespace bfly {
namespace {

CLI::Option *addDefinitions(CLI::App &command, ProgramOptions &options) {
  return command
      .add_option("-D", options.definitions, "Replace the value of a param; may be repeated")
      ->type_name("NAME=EXPR")
      ->allow_extra_args(false);
}

void addFile(CLI::App &command, ProgramOptions &options) {
  command.add_option("FILE", options.file, "A .bfly program, or - for standard input")->required();
  addDefinitions(command, options);
}

void addMachine(CLI::App &command, ProgramOptions &options) {
  addFile(command, options);
  command.add_option("--target", options.target,
                     llvm::join(targetNames(), ", ") + " (" + defaultTarget().name.str() + ")");
  command.add_option("--cpu", options.cpu,
                     "The processor to tune for, or native. It adds no instructions");
  command.add_option("--optimize", options.goal, "What to aim for (speed)")
      ->check(CLI::IsMember({"speed", "size"}));
}

void addChoices(CLI::App &command, ProgramOptions &options) {
  addMachine(command, options);
  command
      .add_option("--strategy", options.strategies,
                  "Follow a strategy that a report names, in every kernel or in one")
      ->type_name("[KERNEL:]TEXT")
      ->allow_extra_args(false);
  command.add_option("--tuning", options.tuning, "Repeat the choices that 'bfly tune' saved")
      ->type_name("FILE");
  command
      .add_option("--search", options.search,
                  "Seek cheaper reductions for about N tenths of a second in each kernel")
      ->type_name("N")
      ->check(CLI::Range(0, 100000));
}

void addNoVerify(CLI::App &command, ProgramOptions &options) {
  command.add_flag("--no-verify", options.skipVerification, "Skip the proof, with a warning");
}

void addRing(CLI::App &command, RingOptions &options) {
  command.add_option("--n", options.n, "The degree, from 2 to 16384")->required();
  command.add_option("--ring", options.ring,
                     "negacyclic x^n+1, cyclic x^n-1, trinomial x^n-x^(n/2)+1, or prime x^n-x-1");
  command.add_option("--word", options.word, "The bits in a word (16, or 32 for q above 2^16)")
      ->check(CLI::IsMember({"16", "32"}));
}

void addNew(CLI::App &command, NewOptions &options) {
  command.add_option("--q", options.q, "The modulus: a prime below 2^30, or a power of two")
      ->required();
  addRing(command, options);
  command.add_option("--name", options.name, "The prefix of every symbol (ring)");
  command.add_option("--levels", options.levels, "Splitting levels (as many as q and n allow)");
  command.add_option("--root", options.root, "The root of unity (the least of the order needed)");
  command.add_option("--input", options.input, "Coefficients going in: LO..HI or any (0..q-1)");
  command.add_option("--second-input", options.secondInput, "For polymul's b (as --input)");
  command.add_option("--output", options.output, "Coefficients coming out (0..q-1)");
  command.add_option("--ntt-input", options.nttInput, "Transformed values going in (0..q-1)");
  command.add_option("--ntt-output", options.nttOutput, "Transformed values coming out (0..q-1)");
  command.add_option("--order", options.order, "Of transformed values; any picks the fastest")
      ->check(CLI::IsMember({"standard", "any"}));
}

void addPrimes(CLI::App &command, PrimesOptions &options) {
  addRing(command, options);
  command.add_option("--q", options.range, "Where to look (all that need the word)")
      ->type_name("LO..HI");
  command
      .add_option("--max-leaf", options.maxLeaf,
                  "The greatest degree of a leaf (within a level of the full split)")
      ->check(CLI::Range(1, 16384));
  command.add_option("--count", options.count, "The most primes to list (50)")
      ->check(CLI::Range(1, 10000));
}

void addInspect(CLI::App &command, InspectOptions &options) {
  command.add_option("FILE", options.code, "ELF objects, archives and assembly")->required();
  command.add_option("--symbol", options.symbol, "The function")->required();
  command.add_option("--q", options.q, "The modulus")->required();
  addRing(command, options);
  command.add_option("--input", options.input, "The words going in: LO..HI or any")->required();
  command
      .add_option("--call", options.call,
                  "The C arguments, each out, a, out = a, &SYMBOL or an integer (out, a)")
      ->type_name("ARGS");
}

void addKernels(CLI::App &command, ProgramOptions &options, const std::string &verb) {
  command.add_option("--kernel", options.kernels, verb + " only this kernel; may be repeated")
      ->type_name("NAME")
      ->allow_extra_args(false);
}

void addCompile(CLI::App &command, CompileOptions &options) {
  addChoices(command, options);
  addNoVerify(command, options);
  CLI::Option *output =
      command
          .add_option("-o", options.outputs, "A .ll, .s, .S, .o, .h, .c or .rs file (IR, printed)")
          ->type_name("OUT")
          ->allow_extra_args(false);
  command.add_option("--triple", options.triple,
                     "Linux, a BSD, macOS or Windows (" +
                         defaultTarget().platform->defaultTriple().str() + ")");
  addKernels(command, options, "Write");
  command
      .add_option("--visibility", options.visibility,
                  "Of the symbols in a shared library (default)")
      ->check(CLI::IsMember({"default", "hidden"}));
  command.add_flag("--wipe", options.wipe, "Clear the stack and the registers before returning");
  CLI::Option *selfTest =
      command.add_option("--self-test", options.selfTest, "Write a C program that tests the code")
          ->type_name("FILE");
  command
      .add_option("--depfile", options.depfile,
                  "Write a rule for Make, with every file that was read")
      ->type_name("FILE");
  command.add_option("--omit-reduction", options.omittedReduction,
                     "Leave out the reduction with this id, to see what it is for");
  command.add_flag("--assert-bounds", options.assertBounds,
                   "Check the contracts and every reported bound at run time");
  command.add_option("--print", options.form, "Print one of the compiler's own forms instead")
      ->check(CLI::IsMember(formNames()))
      ->excludes(output, selfTest);
}

void addReport(CLI::App &command, ReportOptions &options) {
  addChoices(command, options);
  command.add_option("--format", options.format, "text, json or html (text)");
  command.add_option("-o", options.output, "Write to a file")->type_name("OUT");
  addKernels(command, options, "Show");
  addNoVerify(command, options);
  command.add_flag("--all", options.everyReduction, "List like reductions one by one");
  command.add_flag("--witness", options.witnesses, "Add an input that needs each reduction");
  command.add_flag("--per-coefficient", options.perCoefficient,
                   "Place as few reductions as can be on a scalar machine, as papers do");
  command.add_option("--model", options.model, "Exact ranges, or Scott's whole numbers (exact)")
      ->check(CLI::IsMember({"exact", "scott"}));
  command
      .add_option("--code", options.code,
                  "Report on the functions in these objects, archives or assembly files")
      ->type_name("FILE")
      ->excludes("--witness", "--per-coefficient", "--model", "--no-verify", "--search");
}

void addRun(CLI::App &command, RunOptions &options) {
  addChoices(command, options);
  addNoVerify(command, options);
  command
      .add_option_function<std::string>(
          "KERNEL", [&](const std::string &name) { options.kernels = {name}; }, "The kernel's name")
      ->required();
  command.add_option("INPUT", options.inputs, "One file of integers for each argument");
}

void addBench(CLI::App &command, BenchOptions &options) {
  addChoices(command, options);
  addNoVerify(command, options);
  addKernels(command, options, "Time");
  command.add_flag("--methods", options.methods, "Compare every multiplier that is valid for q");
}

void addTune(CLI::App &command, TuneOptions &options) {
  addMachine(command, options);
  command.add_option("-o", options.output, "Where to save the choices (FILE, ending in .tuning)")
      ->type_name("OUT");
  command.add_option("--candidates", options.candidates, "Strategies to time for a kernel (6)")
      ->check(CLI::Range(1, 1000));
  command.add_option("--schedules", options.schedules, "Schedules to time for the best (8)")
      ->check(CLI::Range(1, 1000));
}

void addCheck(CLI::App &command, CheckOptions &options) {
  addFile(command, options);
  command.add_option("--format", options.format, "text or json (text)")
      ->check(CLI::IsMember({"text", "json"}));
  command.add_flag("--all", options.all, "Cut no list short");
}

void addVerify(CLI::App &command, VerifyOptions &options) {
  command
      .add_option("FILE", options.code,
                  "A .ll file, or ELF objects, archives and assembly; - for standard input")
      ->required();
  CLI::Option *program =
      command
          .add_option("--against", options.file, "Prove the function that has each kernel's symbol")
          ->type_name("PROGRAM");
  addKernels(command, options, "Prove");
  addDefinitions(command, options)->needs(program);
  command.add_option("--target", options.target, "Allow only this target's instructions (any)");
  command.add_flag("--wipe", options.wipe,
                   "Also prove that no data is left in registers or on the stack");
  for (const char *name : {"--kernel", "--target", "--wipe"})
    command.get_option(name)->needs(program);
}

class CommandLine {
public:
  explicit CommandLine(Session &session) : session(session) {
    app.set_version_flag("--version", "bfly " BFLY_VERSION " with LLVM " LLVM_VERSION_STRING);
    app.footer("Example:\n  bfly new --q 7681 --n 256 | bfly compile - -o ntt.o -o ntt.h");
    app.require_subcommand(0, 1);

    add("new", addNew, newCommand, "Print a program for a parameter set",
        "bfly new --q 3329 --n 256 --name mlkem > mlkem.bfly");
    add("primes", addPrimes, primesCommand, "List the primes that suit a size, with their cost",
        "bfly primes --n 256 --q 3000..13000");
    add("compile", addCompile, compileCommand, "Verify a program's kernels and write their code",
        "bfly compile mlkem.bfly -o mlkem.o -o mlkem.h -o mlkem.ll");
    add("report", addReport, reportCommand, "Show excesses, and each reduction with its reason",
        "bfly report mlkem.bfly --format html -o mlkem.html");
    add("run", addRun, runCommand, "Run a kernel on files of integers",
        "seq 256 | bfly run mlkem.bfly ntt -");
    add("bench", addBench, benchCommand, "Time each kernel, beside its counts and port floor",
        "bfly bench mlkem.bfly --kernel ntt --methods");
    add("tune", addTune, tuneCommand, "Time the best candidates here, and save the choice",
        "bfly tune mlkem.bfly --candidates 2 --schedules 2 -o mlkem.tuning");
    add("check", addCheck, checkCommand, "Audit routines, and reductions placed by hand",
        "bfly check mlkem.bfly");
    add("verify", addVerify, verifyCommand, "Prove IR or machine code, bfly's own or anyone's",
        "bfly verify mlkem.ll");
    add("inspect", addInspect, inspectCommand,
        "Find and prove the contract of a function in machine code",
        "bfly inspect mlkem.o --symbol mlkem_ntt --q 3329 --n 256 --input 0..3328");
  }

  llvm::Error run(int argc, const char *const *argv) {
    if (argc > 1 && argv[1][0] != '-' && !actions.count(argv[1]))
      return unknownCommand(argv[1]);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success &helpOrVersion) {
      app.exit(helpOrVersion);
      return llvm::Error::success();
    } catch (const CLI::ParseError &error) {
      return usageError(error.what(), adviceOnOptions());
    }
    if (app.get_subcommands().empty())
      return usageError("no command given", "see 'bfly --help'");
    return actions.at(app.get_subcommands()[0]->get_name())();
  }

private:
  template <typename Options>
  void add(const char *name, void (*addOptions)(CLI::App &, Options &),
           llvm::Error (*command)(Session &, const Options &), const char *purpose,
           const char *example) {
    auto options = std::make_shared<Options>();
    addOptions(*app.add_subcommand(name, purpose)->footer(std::string("Example:\n  ") + example),
               *options);
    actions[name] = [this, command, options] { return command(session, *options); };
  }

  llvm::Error unknownCommand(llvm::StringRef name) const {
    std::vector<std::string> known;
    known.reserve(actions.size());
    for (const auto &action : actions)
      known.push_back(action.first);
    const std::string suggestion = suggestName(name, known);
    return usageError("there is no command '" + name + "'",
                      suggestion.empty() ? "see 'bfly --help'" : suggestion);
  }

  std::string adviceOnOptions() const {
    if (app.get_subcommands().empty())
      return "see 'bfly --help'";
    const CLI::App &command = *app.get_subcommands()[0];
    std::vector<std::string> known;
    for (const CLI::Option *option : command.get_options())
      known.push_back(option->get_name());
    for (llvm::StringRef stray : command.remaining())
      if (std::string suggestion = suggestName(stray.split('=').first, known);
          stray.starts_with("--") && !suggestion.empty())
        return suggestion;
    return "see 'bfly " + command.get_name() + " --help'";
  }

  Session &session;
  CLI::App app{"A compiler for number theoretic transforms.", "bfly"};
  std::map<std::string, std::function<llvm::Error()>> actions;
};

} // namespace

llvm::Error runCommandLine(Session &session, int argc, const char *const *argv) {
  return CommandLine(session).run(argc, argv);
}

} // namespace bfly
