// Loads generated object code into this process.

#pragma once

#include "tool/Pipeline.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace bfly {

class Jit {
public:
  /// Takes the output and then each argument, as an array.
  using Entry = void (*)(Word *const *buffers);

  /// Links the very object that `compile` would write. Fails if this processor cannot run it.
  static llvm::Expected<Jit> load(const Pipeline &pipeline, llvm::ArrayRef<Code> codes);
  Jit(Jit &&) noexcept;
  ~Jit();

  /// For each of the pipeline's kernels.
  std::vector<Entry> entries;

private:
  explicit Jit(std::unique_ptr<llvm::orc::LLJIT> engine);

  std::unique_ptr<llvm::orc::LLJIT> engine;
};

} // namespace bfly
