// Companions: a product that is computed once, and kept in memory beside a word.
//
// Montgomery's product of a and b needs the low half of b / q. If b is used many times, such as a
// public key, an array `with companions` holds that for each word, and a product then has one
// multiply less.

#pragma once

#include "ir/Network.h"

namespace bfly {

/// 1/q modulo the size of a word. A word times this is its companion.
int64_t companionFactor(const Program &program);

/// If the type has companions, sets each from its word. `words` is the whole array.
void fillCompanions(const Program &program, const Type &type, llvm::MutableArrayRef<int64_t> words);

/// A bit for each operand of a node, or each input of a routine, whose companion is at hand.
using CompanionSet = unsigned;

/// The operands that come straight from an array with companions. A shuffle or a reducer in between
/// would make another word, whose companion is not in memory.
CompanionSet companionsAt(const Network &network, NodeId id);

/// If a node of a routine computes the companion of one of the given inputs, that input.
std::optional<unsigned> companionInput(const Program &program, const Routine &routine,
                                       unsigned node, CompanionSet inputs);

/// All such nodes.
llvm::SmallVector<unsigned, 2> companionNodes(const Program &program, const Routine &routine,
                                              CompanionSet inputs);

} // namespace bfly
