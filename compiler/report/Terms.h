// The meanings of the words that reports use.

#pragma once

#include "report/Verdict.h"

namespace bfly {

/// Each term that a text uses, or that the meaning of such a term does, with its meaning.
Entries termsIn(llvm::StringRef text);

/// Whether a word or a phrase stands in a text, and not just as a part of a longer word. An "s" may
/// follow it.
bool mentions(llvm::StringRef text, llvm::StringRef term);

} // namespace bfly
