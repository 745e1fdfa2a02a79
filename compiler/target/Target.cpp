#include "target/Target.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace bfly {
namespace {

constexpr unsigned simpleCost = 8;
constexpr unsigned multiplyCost = 9;
/// Shuffles that cross segments are slower, and those with a mask take a register or a load.
constexpr unsigned awkwardCost = 10;

} // namespace

BitShuffle BitShuffle::inverse() const {
  BitShuffle result = *this;
  for (auto [to, source] : llvm::enumerate(from))
    result.from[source] = to;
  return result;
}

std::vector<int> BitShuffle::mask(unsigned half) const {
  unsigned lanes = 1U << (from.size() - 1);
  std::vector<int> result(lanes);
  for (unsigned lane = 0; lane < lanes; ++lane)
    for (auto [to, source] : llvm::enumerate(from))
      result[lane] |= ((half * lanes + lane) >> to & 1) << source;
  return result;
}

std::vector<BitShuffle> Target::shuffles(unsigned laneBits, WordType word) const {
  const unsigned pairBit = laneBits;
  const unsigned segment = llvm::Log2_32(segmentBits / word.bits);
  const unsigned inner = std::min(laneBits, segment);
  BitShuffle identity{llvm::SmallVector<unsigned, 6>(laneBits + 1), simpleCost};
  std::iota(identity.from.begin(), identity.from.end(), 0);
  std::vector<BitShuffle> table;

  // vpunpckl and vpunpckh: the pair's bit enters at the element size and pushes the top one out.
  for (unsigned size = 0; size < inner; ++size) {
    BitShuffle &unpack = table.emplace_back(identity);
    unpack.from[size] = pairBit;
    for (unsigned bit = size + 1; bit < inner; ++bit)
      unpack.from[bit] = bit - 1;
    unpack.from[pairBit] = inner - 1;
  }
  // vshufps undoes the unpack of 32-bit elements.
  if (inner == segment)
    table.push_back(table[segment - 2].inverse());
  // vperm2i128 trades segments between two vectors.
  for (unsigned bit = segment; bit < laneBits; ++bit) {
    BitShuffle &trade = table.emplace_back(identity);
    std::swap(trade.from[bit], trade.from[pairBit]);
  }

  // vpshufb permutes within a segment, and vpermd permutes 32-bit elements across them.
  identity.cost = awkwardCost;
  for (auto [first, last] : {std::pair(0U, inner), std::pair(segment - 2, laneBits)}) {
    BitShuffle permute = identity;
    while (first < last && std::next_permutation(&permute.from[first], &permute.from[last]))
      table.push_back(permute);
  }
  return table;
}

const Target &avx2() {
  static const Target target{"avx2", "x86-64", "+avx2", 256, 128, 16};
  return target;
}

double Cpu::portFloor(const Counts &counts) const {
  return std::max({static_cast<double>(counts.multiplies) / multiplyPorts,
                   static_cast<double>(counts.shuffles) / shufflePorts,
                   static_cast<double>(counts.arithmetic()) / arithmeticPorts});
}

llvm::ArrayRef<Cpu> cpus() {
  static const Cpu table[] = {
      {"skylake", 3, 2, 1, 12}, {"haswell", 3, 1, 1, 12}, {"icelake-server", 3, 2, 2, 12},
      {"znver3", 4, 2, 2, 16},  {"znver4", 4, 2, 2, 16},  {"znver5", 4, 2, 2, 16},
  };
  return table;
}

const Cpu *findCpu(llvm::StringRef name) {
  static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> aliases[] = {
      {"broadwell", "haswell"},
      {"skylake-avx512", "skylake"},
      {"cascadelake", "skylake"},
      {"cooperlake", "skylake"},
      {"icelake", "icelake-server"},
      {"icelake-client", "icelake-server"},
      {"tigerlake", "icelake-server"},
      {"rocketlake", "icelake-server"},
      {"alderlake", "icelake-server"},
      {"raptorlake", "icelake-server"},
      {"sapphirerapids", "icelake-server"},
      {"emeraldrapids", "icelake-server"},
      {"graniterapids", "icelake-server"},
      {"zen3", "znver3"},
      {"zen4", "znver4"},
      {"zen5", "znver5"},
  };
  for (auto [alias, design] : aliases)
    if (alias == name)
      name = design;
  const Cpu *found = llvm::find_if(cpus(), [&](const Cpu &cpu) { return cpu.name == name; });
  return found == cpus().end() ? nullptr : found;
}

unsigned operationCost(WordOp op) {
  return info(op).family == WordOpInfo::Multiply ? multiplyCost : simpleCost;
}

unsigned routineCost(const Routine &routine) {
  unsigned cost = 0;
  for (const WordNode &node : routine.nodes)
    if (node.kind == WordNode::Operation)
      cost += operationCost(node.op);
  return cost;
}

} // namespace bfly
