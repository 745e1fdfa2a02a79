// The command line: each command's options and help.

#pragma once

#include "tool/Session.h"

namespace bfly {

/// Runs the command that the arguments ask for, or prints the help.
llvm::Error runCommandLine(Session &session, int argc, const char *const *argv);

} // namespace bfly
