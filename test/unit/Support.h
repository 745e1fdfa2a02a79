// Opens programs for tests.

#pragma once

#include "front/Template.h"
#include "tool/Pipeline.h"

#include <stdexcept>

namespace bfly::test {

/// Fails the test with the error's message.
template <typename T> T take(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}

/// A pipeline, with all that it refers to.
class Opened {
public:
  explicit Opened(const std::string &path);
  explicit Opened(const ParameterSet &set);

  Pipeline &operator*() const { return *pipeline; }
  Pipeline *operator->() const { return pipeline.get(); }

  PlacedKernel place(llvm::StringRef kernel,
                     Pipeline::Machine machine = Pipeline::Machine::Vector) const;

private:
  Session session;
  ProgramOptions options;
  std::unique_ptr<Pipeline> pipeline;
};

/// Inputs within `bound` in magnitude, and any word out.
ParameterSet lazyContract(int64_t q, unsigned n, int64_t bound);

} // namespace bfly::test
