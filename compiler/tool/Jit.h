// Loads generated object code into this process.

#pragma once

#include "ir/Plan.h"
#include "target/Target.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace bfly {

class Jit {
public:
  /// Takes the output and then each argument, as an array.
  using Entry = void (*)(uint16_t *const *buffers);

  /// Links the very object that `compile` would write. Fails if this processor cannot run it.
  static llvm::Expected<Jit> load(llvm::StringRef ir, llvm::ArrayRef<Plan> kernels,
                                  const Target &target);
  Jit(Jit &&) noexcept;
  ~Jit();

  /// Runs a kernel once, and returns its output's words.
  std::vector<int64_t> call(size_t kernel, const Program &program, const Inputs &inputs) const;

  /// For each kernel.
  std::vector<Entry> entries;

private:
  explicit Jit(std::unique_ptr<llvm::orc::LLJIT> engine);

  std::unique_ptr<llvm::orc::LLJIT> engine;
  std::vector<Interval> outputRanges;
};

} // namespace bfly
