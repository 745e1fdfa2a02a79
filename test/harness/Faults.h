// The fixture for tests that each rule out a kind of fault that has shipped in other NTT code.
// They run over one program for each way that the compiler builds kernels.

#ifndef BFLY_TEST_HARNESS_FAULTS_H
#define BFLY_TEST_HARNESS_FAULTS_H

#include "harness/Testing.h"

namespace harness {

/// A program compiled to kernels.o, kernels.h and kernels.ll, and loaded.
struct Subject {
  explicit Subject(const Case &test);

  const Ring &ring() const { return kernels[0].contract.ring; }

  Program program;
  Library library;
  std::vector<Kernel> kernels;
};

class Faults : public CaseTest {
protected:
  /// Compiled once in a process, however many tests ask.
  static const Subject &subject();
};

/// A function of FaultyKernels.c, to show that a check can fail. Each works on 16 words.
Kernel faultyKernel(const std::string &symbol);

} // namespace harness

#endif
