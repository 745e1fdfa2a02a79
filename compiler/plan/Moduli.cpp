// Makes the prelude's program for another modulus when it is first needed, and keeps it.

#include "plan/Moduli.h"

#include "front/Elaborate.h"
#include "front/Levels.h"

namespace bfly {

ShufflePlanner &Modulus::shuffles(const Target *target) {
  return planners.try_emplace(target, program, target).first->second;
}

const Prices &Modulus::prices(const Target &target) {
  return priceLists.try_emplace(&target, arithmetic, target).first->second;
}

std::shared_ptr<const Transform> Modulus::transform(const Ring &ring, Basis basis, bool forward,
                                                    bool twisted, llvm::StringRef name,
                                                    llvm::SMLoc loc) {
  auto &entry = transforms[{ring, basis, forward, twisted, name.str(), loc.getPointer()}];
  if (!entry) {
    Transform made{name.str(), ring, forward ? Basis{} : basis, forward ? basis : Basis{},
                   forward,    {}};
    addStandardLevels(program, made, twisted, loc);
    entry = std::make_shared<const Transform>(std::move(made));
  }
  return entry;
}

Moduli::Moduli(const syntax::File &prelude, Arithmetic &own)
    : program(own.program), prelude(prelude) {
  known.try_emplace(program.ring.q, own);
}

Modulus &Moduli::operator[](int64_t modulus) {
  if (!known.contains(modulus)) {
    const Ring ring{program.ring.kind, modulus, program.ring.n};
    programs.push_back(llvm::cantFail(elaboratePrelude(prelude, ring, program.word)));
    programs.back().name = program.name;
    known.try_emplace(modulus, arithmetics.emplace_back(programs.back()));
  }
  return known.at(modulus);
}

} // namespace bfly
