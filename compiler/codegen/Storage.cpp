// Tries each move by following every load and store of a call.

#include "codegen/Storage.h"

namespace bfly {
namespace {

bool isAccess(const Instruction &instruction) {
  return instruction.touchesMemory() && instruction.kind != Instruction::Constant;
}

/// Follows a call in which one buffer, the guest, lies over another, the host.
class Trial {
public:
  Trial(const Code &code, unsigned guest, unsigned host)
      : code(code), guest(guest), host(host), owners(code.buffers[host].words, unwritten),
        isWritten(code.buffers[0].words) {}

  bool succeeds() {
    for (unsigned round = 0; round < code.rounds(); ++round)
      for (const Loop &loop : llvm::drop_begin(code.loops, round == 0 ? 0 : code.sharedLoops()))
        for (int64_t iteration = 0; iteration < loop.pass.iterations(); ++iteration)
          for (const Instruction &instruction : loop.body)
            if (isAccess(instruction) && !follow(instruction, loop.pass, round, iteration))
              return false;
    return host != 0 || !llvm::is_contained(owners, guest);
  }

private:
  static constexpr unsigned unwritten = UINT_MAX;

  /// A load must find what its own buffer stored last. The output may be any argument, so no word
  /// of an argument may be read once that word of the output is written.
  bool follow(const Instruction &instruction, const Pass &pass, unsigned round, int64_t iteration) {
    const unsigned own = instruction.access.buffer, actual = own == guest ? host : own;
    const Buffer &buffer = code.buffers[actual];
    // Loops that all rounds share do not move with them.
    if (own == guest && pass.rounds == 1 && buffer.roundStride != 0)
      return false;
    const size_t word =
        pass.address(instruction.access, iteration) +
        (pass.rounds == 1 ? 0 : buffer.firstRound(pass.rounds) + round * buffer.roundStride);
    if (buffer.kind == Buffer::Argument)
      return host != 0 || word >= isWritten.size() || !isWritten[word];
    if (word >= buffer.words)
      return false;
    if (instruction.kind != Instruction::Store)
      return actual != host || owners[word] == own;
    if (actual == host)
      owners[word] = own;
    if (actual == 0 && host == 0)
      isWritten[word] = true;
    return true;
  }

  const Code &code;
  const unsigned guest;
  const unsigned host;
  /// For each word of the host, the buffer that last stored there.
  std::vector<unsigned> owners;
  /// For each word of the output.
  std::vector<bool> isWritten;
};

/// The host must be the earlier of the two.
void merge(Code &code, unsigned guest, unsigned host) {
  for (Loop &loop : code.loops)
    for (Instruction &instruction : llvm::make_filter_range(loop.body, isAccess))
      if (unsigned &buffer = instruction.access.buffer; buffer >= guest)
        buffer = buffer == guest ? host : buffer - 1;
  code.buffers.erase(code.buffers.begin() + guest);
}

bool tryToMove(Code &code, unsigned guest, unsigned host) {
  Buffer &buffer = code.buffers[host];
  // The trial takes a word of the output to lie over the same word of each argument, and no other.
  const bool isPlain = code.buffers[1].kind != Buffer::Output &&
                       llvm::none_of(code.buffers, [](const Buffer &each) { return each.packing; });
  if (buffer.kind == Buffer::Argument || (buffer.kind == Buffer::Output && !isPlain) ||
      buffer.testedForZero || code.buffers[guest].testedForZero)
    return false;
  const unsigned words = buffer.words;
  if (buffer.kind == Buffer::Temporary)
    buffer.words = std::max(words, code.buffers[guest].words);
  if (!Trial(code, guest, host).succeeds()) {
    buffer.words = words;
    return false;
  }
  merge(code, guest, host);
  return true;
}

} // namespace

void shareStorage(Code &code) {
  for (unsigned guest = code.parameters().size(); guest < code.buffers.size();) {
    unsigned host = 0;
    while (host < guest && !tryToMove(code, guest, host))
      ++host;
    guest += host == guest;
  }
}

} // namespace bfly
