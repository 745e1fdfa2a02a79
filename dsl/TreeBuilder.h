// From ANTLR's parse tree to the syntax tree, which is all that later stages see.

#pragma once

#include "dsl/Syntax.h"
#include "source/SourceError.h"

#include "BflyParser.h"

namespace bfly {

llvm::Expected<syntax::File> buildTree(grammar::BflyParser::ProgramContext &program,
                                       llvm::StringRef text);

} // namespace bfly
