// Each option that changes the code is spelled, in one order.

#include "tool/commands/Spell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace bfly {

std::string quoteForShell(StringRef word) {
  auto isPlain = [](char c) { return llvm::isAlnum(c) || StringRef("+,-./:=_").contains(c); };
  return llvm::all_of(word, isPlain) ? word.str()
                                     : "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
}

std::string spellCompile(const CompileOptions &options, const Settings &settings) {
  std::string command = "bfly compile " + quoteForShell(llvm::sys::path::filename(options.file));
  auto add = [&](bool given, StringRef option, StringRef value = "") {
    if (given)
      command += " " + option.str() + (value.empty() ? "" : " " + quoteForShell(value));
  };
  for (const std::string &definition : options.definitions)
    add(true, "-D", definition);
  add(true, "--target", settings.targetName);
  add(settings.cpu != &settings.architecture->cpus.front(), "--cpu", settings.cpu->name);
  add(settings.goal != "speed", "--optimize", settings.goal);
  add(options.triple.has_value(), "--triple", options.triple.value_or(""));
  for (const std::string &kernel : options.kernels)
    add(true, "--kernel", kernel);
  add(options.visibility != "default", "--visibility", options.visibility);
  add(options.wipe, "--wipe");
  add(options.tuning.has_value(), "--tuning",
      llvm::sys::path::filename(options.tuning.value_or("")));
  for (const std::string &strategy : options.strategies)
    add(true, "--strategy", strategy);
  add(options.search > 0, "--search", std::to_string(options.search.value_or(0)));
  add(options.omittedReduction.has_value(), "--omit-reduction",
      std::to_string(options.omittedReduction.value_or(0)));
  add(options.assertBounds, "--assert-bounds");
  add(options.skipVerification, "--no-verify");
  return command;
}

std::string spellVerify(const ReportOptions &options) {
  std::vector<std::string> words{"bfly", "verify"};
  for (const std::string &file : options.code)
    words.push_back(llvm::sys::path::filename(file).str());
  words.insert(words.end(), {"--against", llvm::sys::path::filename(options.file).str()});
  for (const std::string &definition : options.definitions)
    words.insert(words.end(), {"-D", definition});
  for (const std::string &kernel : options.kernels)
    words.insert(words.end(), {"--kernel", kernel});
  if (options.target)
    words.insert(words.end(), {"--target", *options.target});
  return llvm::join(llvm::map_range(words, quoteForShell), " ");
}

} // namespace bfly
