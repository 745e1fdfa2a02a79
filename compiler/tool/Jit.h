// Loads generated object code into this process, and calls it.

#pragma once

#include "output/Build.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace bfly {

class Jit {
public:
  /// Takes each result and then each argument, as an array. Returns the kernel's flag, or 0.
  using Entry = int (*)(void *const *buffers);

  /// Links the very object that `compile` would write. This processor must be able to run it.
  static llvm::Expected<Jit> load(llvm::StringRef ir, const Build &build);
  Jit(Jit &&) noexcept;
  ~Jit();

  /// For each kernel.
  std::vector<Entry> entries;

private:
  explicit Jit(std::unique_ptr<llvm::orc::LLJIT> engine);

  std::unique_ptr<llvm::orc::LLJIT> engine;
};

/// A kernel's arrays, each on cache lines of its own, as a caller who cares for speed has them.
class Arrays {
public:
  Arrays(const Program &program, const Kernel &kernel, const Inputs &inputs);
  Arrays(const Arrays &) = delete;

  void *const *pointers() const { return starts.data(); }
  /// The elements of each result in turn.
  std::vector<int64_t> output() const;

private:
  struct alignas(64) Line {
    char bytes[64];
  };

  const Program &program;
  const Kernel &kernel;
  std::vector<Line> memory;
  std::vector<void *> starts;
};

} // namespace bfly
