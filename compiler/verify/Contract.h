// A kernel's contract, as docs/contract.md defines it.

#pragma once

#include "verify/Field.h"
#include "verify/Word.h"

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace llvm {
class MDNode;
} // namespace llvm

namespace bfly::verify {

/// How an array of n words stands for an element of the ring.
struct Argument {
  std::string name;
  Range range;
  Residue scale = 1;
  unsigned levels = 0;
  Residue root = 1;
  /// Word p holds value order[p] of the standard order.
  std::vector<unsigned> order;
};

/// One node of the function. Its operands are earlier nodes.
struct Formula {
  enum Kind { Input, Sum, Difference, Product, Multiple };
  Kind kind = Input;
  /// For an input, x is its position.
  unsigned x = 0;
  unsigned y = 0;
  Residue factor = 1;
  /// The degree in the input words, or 255 if it is more.
  unsigned degree = 1;
};

struct Contract {
  enum Ring { Negacyclic, Cyclic };
  Ring ring = Negacyclic;
  Field field;
  unsigned n = 0;
  std::vector<Argument> inputs;
  Argument output;
  /// The last node is the output.
  std::vector<Formula> function;
};

/// Reads a contract, and checks that it means something.
llvm::Expected<Contract> readContract(const llvm::MDNode &node);

/// The contract in words, as indented lines.
std::string describe(const Contract &contract);

} // namespace bfly::verify
