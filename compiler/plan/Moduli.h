// What the planner keeps for each modulus that a kernel computes in.

#pragma once

#include "dsl/Syntax.h"
#include "excess/place/Prices.h"
#include "layout/Shuffles.h"

#include <deque>

namespace bfly {

class Modulus {
public:
  explicit Modulus(Arithmetic &arithmetic) : arithmetic(arithmetic), program(arithmetic.program) {}

  /// Without a target there is one lane.
  ShufflePlanner &shuffles(const Target *target);
  const Prices &prices(const Target &target);
  /// Keeps a kernel for as long as any plan may point to it.
  const Kernel &keep(Kernel kernel) { return kernels.emplace_back(std::move(kernel)); }

  /// The transform into a basis, or out of it, with the prelude's butterflies. Equal requests get
  /// the same one, so that the layout can share its results.
  std::shared_ptr<const Transform> transform(const Ring &ring, Basis basis, bool forward,
                                             bool twisted, llvm::StringRef name, llvm::SMLoc loc);

  Arithmetic &arithmetic;
  const Program &program;

private:
  std::map<const Target *, ShufflePlanner> planners;
  std::map<const Target *, Prices> priceLists;
  std::deque<Kernel> kernels;
  std::map<std::tuple<Ring, Basis, bool, bool, std::string, const char *>,
           std::shared_ptr<const Transform>>
      transforms;
};

class Moduli {
public:
  Moduli(const syntax::File &prelude, Arithmetic &own);

  Modulus &own() { return known.at(program.ring.q); }
  /// Any other modulus has the program's polynomial and words, and only the prelude's routines.
  Modulus &operator[](int64_t modulus);

  const Program &program;

private:
  const syntax::File &prelude;
  std::deque<Program> programs;
  std::deque<Arithmetic> arithmetics;
  std::map<int64_t, Modulus> known;
};

} // namespace bfly
