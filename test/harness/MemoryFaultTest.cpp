// Where a kernel's arguments lie must not matter, and it must touch nothing else.

#include "harness/Faults.h"
#include "harness/Inputs.h"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <deque>

#include <sys/mman.h>
#include <ucontext.h>

namespace harness {
namespace {

/// Whole pages, with one that cannot be touched on each side.
class FencedPages {
public:
  static constexpr size_t Page = 4096;

  explicit FencedPages(size_t least) : bytes((least + Page - 1) / Page * Page) {
    void *pages = mmap(nullptr, bytes + 2 * Page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
      throw std::bad_alloc();
    first = static_cast<uint8_t *>(pages) + Page;
    protect(PROT_READ | PROT_WRITE);
  }
  FencedPages(const FencedPages &) = delete;
  FencedPages &operator=(const FencedPages &) = delete;
  ~FencedPages() { munmap(first - Page, bytes + 2 * Page); }

  uint8_t *begin() const { return first; }
  uint8_t *end() const { return first + bytes; }
  void protect(int access) const {
    if (mprotect(first, bytes, access) != 0)
      throw std::bad_alloc();
  }

private:
  size_t bytes;
  uint8_t *first;
};

/// Calls the kernel with each array `gap` words from the start of its pages, or from their end.
/// The inputs are read-only, and the words around the output are watched.
std::string findFaultAt(const Kernel &kernel, int gap, bool fromEnd) {
  const Contract &contract = kernel.contract;
  const size_t margin = gap * contract.bits / 8;
  const uint8_t filler = 0xa5;
  auto place = [&](const FencedPages &pages, size_t size) {
    std::fill(pages.begin(), pages.end(), filler);
    return fromEnd ? pages.end() - margin - size : pages.begin() + margin;
  };

  Random random(gap);
  Arguments arguments = uniformArguments(contract, random);
  std::deque<FencedPages> inputs;
  Kernel::Pointers pointers{};
  for (const Values &words : contract.complete(arguments)) {
    Bytes bytes = toBytes(words, contract.bits);
    const FencedPages &pages = inputs.emplace_back(bytes.size() + margin);
    pointers[inputs.size() - 1] =
        std::memcpy(place(pages, bytes.size()), bytes.data(), bytes.size());
    pages.protect(PROT_READ);
  }

  FencedPages pages(kernel.outputBytes() + margin);
  uint8_t *out = place(pages, kernel.outputBytes());
  int flag = kernel.call(out, pointers);
  Result result{kernel.readOutput(out), flag};
  std::fill_n(out, kernel.outputBytes(), filler);
  if (!std::all_of(pages.begin(), pages.end(), [&](uint8_t byte) { return byte == filler; }))
    return contract.symbol + " wrote outside its output";
  return contract.findFault(result, contract.expected(arguments));
}

/// The same in a process of its own, since the fault to expect is a crash.
Outcome callAt(const Kernel &kernel, int gap, bool fromEnd) {
  return runIsolated([&] {
    if (std::string fault = findFaultAt(kernel, gap, fromEnd); !fault.empty())
      throw std::runtime_error(fault);
    return 0;
  });
}

TEST_P(Faults, NoMisalignmentAtAnyWordOffset) {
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

// Every comparison with the oracle also runs over each single input. A square has two there.
TEST_P(Faults, NoInputIsOverwrittenTooEarlyWhenASquareRunsInPlace) {
  Random random(1);
  for (const Kernel &kernel : subject().kernels) {
    const Contract &contract = kernel.contract;
    if (contract.inputs.size() != 2 || contract.inputs[0].form != contract.inputs[1].form)
      continue;
    Arguments arguments = uniformArguments(contract, random);
    arguments[1] = arguments[0];
    Bytes bytes = toBytes(arguments[0], contract.bits);
    kernel.call(bytes.data(), {bytes.data(), bytes.data()});
    EXPECT_EQ(contract.findFault({kernel.readOutput(bytes.data())}, contract.expected(arguments)),
              "");
  }
}

/// How far below `top` a call writes, when it runs on a stack that was painted beforehand.
size_t deepestWrite(const Kernel &kernel, const FencedPages &stack, uint8_t *top) {
  // makecontext passes only integers, so the call goes by way of statics.
  static const Kernel *called;
  static Bytes bytes(1 << 16, 1);
  called = &kernel;
  auto call = +[] {
    // Room for what the switch back writes, so that the call's own writes are the deepest.
    void *volatile room[64] = {};
    void *data = bytes.data();
    reinterpret_cast<void (*)(void *, void *, void *, void *)>(called->entry)(data, data, data,
                                                                              data);
    room[0] = room[63];
  };

  const uint8_t paint = 0x5a;
  std::fill(stack.begin(), stack.end(), paint);
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {stack.begin(), 0, size_t(top - stack.begin())};
  callee.uc_link = &caller;
  makecontext(&callee, call, 0);
  swapcontext(&caller, &callee);
  return top - std::find_if(stack.begin(), top, [&](uint8_t byte) { return byte != paint; });
}

/// The bytes that a kernel writes below its return address, at the worst alignment of the stack.
size_t stackUse(const Kernel &kernel) {
  FencedPages stack(1 << 20);
  Kernel idle = faultyKernel("faulty_idle");
  size_t most = 0;
  for (int skew = 0; skew < 64; skew += 16) {
    uint8_t *top = stack.end() - skew;
    most = std::max(most, deepestWrite(kernel, stack, top) - deepestWrite(idle, stack, top));
  }
  return most;
}

TEST_P(Faults, NoMoreStackThanTheHeaderStates) {
  std::string header = readFile(subject().program.file("kernels.h"));
  for (const Kernel &kernel : subject().kernels) {
    const std::string &symbol = kernel.contract.symbol;
    size_t end = header.rfind(" bytes of stack", header.find(" " + symbol + "("));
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
