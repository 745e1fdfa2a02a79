// Opens programs for tests.

#pragma once

#include "front/Template.h"
#include "target/x86/X86.h"
#include "tool/Pipeline.h"

#include <stdexcept>

namespace bfly::test {

/// Fails the test with the error's message.
template <typename T> T take(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}

/// The text of a program.
struct Source {
  std::string text;
};

enum class Machine { Scalar, Vector };

/// A pipeline, with all that it refers to.
class Opened {
public:
  explicit Opened(const std::string &path);
  explicit Opened(const Source &source);
  explicit Opened(const ParameterSet &set) : Opened(Source{take(writeProgram(set))}) {}

  Pipeline &operator*() const { return *pipeline; }
  Pipeline *operator->() const { return pipeline.get(); }

  /// The first phase of a kernel, with any reductions that a hand placement lacks added.
  PlacedKernel place(llvm::StringRef name, Machine machine = Machine::Vector) const;
  const Kernel &kernel(llvm::StringRef name) const;
  RoutineId routine(llvm::StringRef name) const;

private:
  Session session;
  ProgramOptions options;
  std::unique_ptr<Pipeline> pipeline;
};

/// An analysis of a placement that owes nothing to the search that found it.
std::unique_ptr<Ranges> analyse(Arithmetic &arithmetic, const PlacedKernel &placed);

/// A program with nothing to speak of but the prelude's routines.
Source preludeFor(unsigned bits, int64_t q);

/// Inputs within `bound` in magnitude, and any word out.
ParameterSet lazyContract(int64_t q, unsigned n, int64_t bound);

} // namespace bfly::test
