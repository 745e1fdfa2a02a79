// Where a kernel's arguments lie must not matter, and it must touch nothing else.

#include "harness/Faults.h"
#include "harness/Inputs.h"

#include <algorithm>
#include <csignal>

#include <sys/mman.h>
#include <ucontext.h>

namespace harness {
namespace {

/// Whole pages, with one that cannot be touched on each side.
class FencedPages {
public:
  static constexpr size_t Page = 4096;

  explicit FencedPages(size_t words) : bytes((2 * words + Page - 1) / Page * Page) {
    void *pages = mmap(nullptr, bytes + 2 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
      throw std::bad_alloc();
    first = static_cast<uint16_t *>(pages) + Page / 2;
    protect(PROT_READ | PROT_WRITE);
  }
  FencedPages(const FencedPages &) = delete;
  FencedPages &operator=(const FencedPages &) = delete;
  ~FencedPages() { munmap(first - Page / 2, bytes + 2 * Page); }

  uint16_t *begin() const { return first; }
  uint16_t *end() const { return first + bytes / 2; }
  void protect(int access) const {
    if (mprotect(first, bytes, access) != 0)
      throw std::bad_alloc();
  }

private:
  size_t bytes;
  uint16_t *first;
};

/// Calls the kernel with each array `gap` words from the start of its pages, or from their end.
/// The inputs are read-only, and the words around the output are watched.
std::string findFaultAt(const Kernel &kernel, int gap, bool fromEnd) {
  const Contract &contract = kernel.contract;
  const int n = contract.ring.n;
  const uint16_t filler = 0xa5a5;
  auto place = [&](const FencedPages &pages) {
    std::fill(pages.begin(), pages.end(), filler);
    return fromEnd ? pages.end() - gap - n : pages.begin() + gap;
  };

  Random random(gap);
  Arguments arguments = uniformArguments(contract, random);
  std::vector<std::unique_ptr<FencedPages>> inputs;
  Kernel::Pointers pointers{};
  for (size_t i = 0; i < arguments.size(); ++i) {
    const FencedPages &pages = *inputs.emplace_back(std::make_unique<FencedPages>(n + gap));
    pointers[i] = std::copy(arguments[i].begin(), arguments[i].end(), place(pages)) - n;
    pages.protect(PROT_READ);
  }

  FencedPages pages(n + gap);
  uint16_t *out = place(pages);
  kernel.call(out, pointers);
  Values words = toValues(out, n, contract.output.range);
  std::fill_n(out, n, filler);
  if (!std::all_of(pages.begin(), pages.end(), [&](uint16_t word) { return word == filler; }))
    return contract.symbol + " wrote outside its output";
  return contract.findFault(words, contract.expected(arguments));
}

/// The same in a process of its own, since the fault to expect is a crash.
Outcome callAt(const Kernel &kernel, int gap, bool fromEnd) {
  return runIsolated([&] {
    if (std::string fault = findFaultAt(kernel, gap, fromEnd); !fault.empty())
      throw std::runtime_error(fault);
    return 0;
  });
}

TEST_P(Faults, NoMisalignmentAtAnyTwoByteOffset) {
  for (const Kernel &kernel : subject().kernels)
    for (int gap = 1; gap <= 32; ++gap) {
      Outcome outcome = callAt(kernel, gap, false);
      ASSERT_EQ(outcome.status, 0) << kernel.contract.symbol << " at " << gap << outcome.err;
    }
}

TEST_P(Faults, NoAccessIntoAnUnmappedPageAtEitherEnd) {
  for (const Kernel &kernel : subject().kernels)
    for (bool fromEnd : {false, true}) {
      Outcome outcome = callAt(kernel, 0, fromEnd);
      EXPECT_EQ(outcome.status, 0) << kernel.contract.symbol << "\n" << outcome.err;
    }
}

TEST(FaultControls, AnAccessOutsideTheArgumentsIsSeen) {
  EXPECT_EQ(callAt(faultyKernel("faulty_overrun"), 0, true).status, 128 + SIGSEGV);
  EXPECT_EQ(callAt(faultyKernel("faulty_underrun"), 0, false).status, 128 + SIGSEGV);
  EXPECT_EQ(callAt(faultyKernel("faulty_underrun"), 1, false).err,
            "faulty_underrun wrote outside its output\n");
}

TEST_P(Faults, NoInputIsOverwrittenTooEarlyWhenOutAliasesIt) {
  Random random(1);
  for (const Kernel &kernel : subject().kernels) {
    const Contract &contract = kernel.contract;
    // Each bit of `aliased` puts one input in the output's array. A square puts both there.
    for (unsigned aliased = 1; aliased < 1U << contract.inputs.size(); ++aliased) {
      Arguments arguments = uniformArguments(contract, random);
      if (aliased == 3)
        arguments[1] = arguments[0];
      Words first = toWords(arguments.front()), last = toWords(arguments.back());
      uint16_t *out = aliased & 1 ? first.data() : last.data();
      kernel.call(out, {first.data(), aliased & 2 ? out : last.data()});
      Values words = toValues(out, contract.ring.n, contract.output.range);
      EXPECT_EQ(contract.findFault(words, contract.expected(arguments)), "") << aliased;
    }
  }
}

/// How far below `top` a call writes, when it runs on a stack that was painted beforehand.
size_t deepestWrite(const Kernel &kernel, const FencedPages &stack, uint16_t *top) {
  // makecontext passes only integers, so the call goes by way of statics.
  static const Kernel *called;
  static Words words;
  called = &kernel;
  words.assign(kernel.contract.ring.n, 1);
  auto call = +[] { called->call(words.data(), {words.data(), words.data()}); };

  const uint16_t paint = 0xa55a;
  std::fill(stack.begin(), stack.end(), paint);
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {stack.begin(), 0, 2 * size_t(top - stack.begin())};
  callee.uc_link = &caller;
  makecontext(&callee, call, 0);
  swapcontext(&caller, &callee);
  return 2 * (top - std::find_if(stack.begin(), top, [&](uint16_t word) { return word != paint; }));
}

/// The bytes that a kernel writes below its return address, at the worst alignment of the stack.
size_t stackUse(const Kernel &kernel) {
  FencedPages stack(1 << 20);
  Kernel idle = faultyKernel("faulty_idle");
  size_t most = 0;
  for (int words = 0; words < 32; words += 8) {
    uint16_t *top = stack.end() - words;
    most = std::max(most, deepestWrite(kernel, stack, top) - deepestWrite(idle, stack, top));
  }
  return most;
}

TEST_P(Faults, NoMoreStackThanTheHeaderStates) {
  std::string header = readFile(subject().program.file("kernels.h"));
  for (const Kernel &kernel : subject().kernels) {
    const std::string &symbol = kernel.contract.symbol;
    size_t end = header.find(" bytes of stack.\n */\nvoid " + symbol + "(");
    ASSERT_NE(end, header.npos) << "the header states no stack use for " << symbol;
    size_t stated = std::stoul(header.substr(header.rfind(' ', end - 1)));
    EXPECT_LE(stackUse(kernel), stated) << symbol;
  }
}

TEST(FaultControls, StackUseIsMeasured) {
  size_t measured = stackUse(faultyKernel("faulty_stack"));
  EXPECT_GE(measured, 1000U);
  EXPECT_LE(measured, 1100U);
}

} // namespace
} // namespace harness
