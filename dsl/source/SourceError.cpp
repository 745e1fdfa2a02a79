// Makes errors, and suggests the nearest name for one that is misspelled.

#include "source/SourceError.h"

#include "llvm/Support/raw_ostream.h"

namespace bfly {

char SourceError::ID;

void SourceError::log(llvm::raw_ostream &os) const { os << diagnostic.message; }

std::error_code SourceError::convertToErrorCode() const { return llvm::inconvertibleErrorCode(); }

llvm::Error errorAt(llvm::SMLoc loc, const llvm::Twine &message, const llvm::Twine &fix) {
  return llvm::make_error<SourceError>(Diagnostic{loc, message.str(), fix.str()});
}

std::string suggestName(llvm::StringRef name, llvm::ArrayRef<std::string> known) {
  unsigned limit = std::min<size_t>((name.size() + 1) / 3, 4) + 1;
  std::string best;
  for (const std::string &candidate : known) {
    unsigned distance = name.edit_distance_insensitive(candidate, true, limit);
    if (distance < limit) {
      limit = distance;
      best = "did you mean '" + candidate + "'?";
    }
    if (limit == 0)
      break;
  }
  return best;
}

} // namespace bfly
