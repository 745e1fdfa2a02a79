// Reads the options that describe a parameter set.

#pragma once

#include "front/Template.h"

namespace bfly {

/// These give nothing for an option that was left out.
llvm::Expected<std::optional<Given>> readNumber(llvm::StringRef option,
                                                const std::optional<std::string> &text);
llvm::Expected<std::optional<ParameterSet::Ends>>
readRange(llvm::StringRef option, const std::optional<std::string> &text, WordType word);

llvm::Expected<RingKind> findRing(llvm::StringRef name);

} // namespace bfly
