#include "isa/ModelRun.h"

#include <cstring>

namespace bfly::verify {

uint64_t drawBits(Dice &dice) {
  const unsigned bits = 8 << dice() % 4, kind = dice() % 3;
  const uint64_t top = uint64_t{1} << (bits - 1), ones = 2 * top - 1;
  uint64_t part = 0;
  for (unsigned at = 0; at < 64; at += bits)
    part |= (ones & (kind == 0   ? dice()
                     : kind == 1 ? dice() % 70
                                 : std::array{uint64_t{0}, ones, top, top - 1}[dice() % 4]))
            << at;
  return part;
}

NodeId ModelRun::newInput(Word word) {
  inputs.push_back(word);
  return state.alu.words.input(0, inputs.size() - 1);
}

Bytes ModelRun::makeBytes(llvm::ArrayRef<uint8_t> real, bool isSymbolic, bool areTruths) {
  Bytes bytes;
  while (bytes.size() < real.size()) {
    Word word = 0;
    std::memcpy(&word, &real[bytes.size()], isSymbolic && !areTruths ? graph.width.bytes() : 1);
    if (!isSymbolic)
      bytes.push_back(Byte::known(word));
    else if (areTruths)
      bytes.push_back(
          {Byte::Truth, 0, 0, state.alu.words.signOf(newInput(graph.width.wrap(-word)))});
    else
      state.alu.append(newInput(word), {}, bytes);
  }
  return bytes;
}

Pointer ModelRun::addMemory(View bytes) {
  return memory = state.memory.addArray(
             {Area::Output, "memory", int64_t(bytes.size()), 64, 0, {bytes.begin(), bytes.end()}});
}

std::vector<std::optional<uint8_t>> ModelRun::results() const {
  const std::vector<Word> words = graph.evaluate(inputs);
  std::vector<std::optional<uint8_t>> bytes;
  for (const View part :
       {state.read({0, convention.size()}), View(state.memory.areaOf(memory).bytes)})
    for (const Byte byte : part)
      if (byte.kind == Byte::Known || byte.kind == Byte::Word)
        bytes.emplace_back(byte.kind == Byte::Known ? byte.id : words[byte.id] >> 8 * byte.index);
      else if (byte.kind == Byte::Truth)
        bytes.emplace_back(words[byte.id] == 0                      ? 0
                           : words[byte.id] == graph.width.wrap(-1) ? 1
                                                                    : 2);
      else
        bytes.emplace_back();
  return bytes;
}

} // namespace bfly::verify
