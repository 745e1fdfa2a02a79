// The time to decode a loop, from its size and the sizes of the core's caches of instructions.

#include "codegen/schedule/FrontEnd.h"

namespace bfly {
namespace {

/// Between two passes the core drains a little, and the end of a long loop is mispredicted.
constexpr double drainCycles = 6;
constexpr unsigned longestPredicted = 32;
constexpr double mispredictionCycles = 16;

/// Code that runs in a cycle loses all of a cache once it is too large by this part of its size.
constexpr double thrashingMargin = 0.2;
/// A loop that has left the cache of decoded instructions takes this many iterations to get back
/// in.
constexpr double coldIterations = 2;
/// Of the waits for the decoders and for the ports, this much of the shorter is not hidden.
constexpr double exposed = 0.15;

/// The cycles to decode some instructions, if `footprint` have run since they last did.
double decodingCycles(size_t size, size_t footprint, const Core &core) {
  const Core::Decoder &decoder = core.decoder;
  const double missing = std::clamp(
      (static_cast<double>(footprint) / decoder.decodedCapacity - 1) / thrashingMargin, 0.0, 1.0);
  const bool near = footprint <= decoder.cacheCapacity;
  return static_cast<double>(size) * missing / (near ? decoder.nearRate : decoder.farRate);
}

} // namespace

double passCycles(const Pass &pass, double running, size_t size, size_t footprint,
                  const Core &core) {
  auto iteration = [&](size_t since) {
    const double decoding = decodingCycles(size, since, core);
    return std::max(running, decoding) + exposed * std::min(running, decoding);
  };
  const auto iterations = static_cast<double>(pass.iterations());
  const double cold = std::min(iterations, coldIterations);
  double cycles = drainCycles + cold * iteration(footprint) + (iterations - cold) * iteration(size);
  if (!pass.trips.empty() && pass.trips.back() > longestPredicted)
    cycles += mispredictionCycles * iterations / pass.trips.back();
  return cycles;
}

} // namespace bfly
