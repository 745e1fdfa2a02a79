// Writes commands out again, for a reader to repeat.

#pragma once

#include "tool/Settings.h"
#include "tool/commands/Commands.h"

namespace bfly {

std::string quoteForShell(llvm::StringRef word);

/// Leaves out the outputs and the folders, so that where a file is made does not change it.
std::string spellCompile(const CompileOptions &options, const Settings &settings);
/// The command that proves the code of `report --code`.
std::string spellVerify(const ReportOptions &options);

} // namespace bfly
