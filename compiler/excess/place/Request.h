// What placement is given: a kernel, its networks, and how hard to try.

#pragma once

#include "excess/place/Optimality.h"

namespace bfly {

/// A kernel laid out for products that leave one factor. The layout cancels that factor, so a
/// Montgomery product and a plain one need different networks.
struct LaidOut {
  LaidOut(int64_t productFactor, Network laidOut)
      : productFactor(productFactor), network(std::move(laidOut)) {}
  LaidOut(const LaidOut &) = delete;

  const int64_t productFactor;
  const Network network;
  const Flow flow{network};
};

using Networks = std::vector<std::shared_ptr<const LaidOut>>;

enum class Effort {
  /// A sound placement, good enough to compare layouts by.
  Estimate,
  Full,
};

struct PlaceRequest {
  Arithmetic &arithmetic;
  const Prices &prices;
  const Kernel &kernel;
  /// One for each of `productFactors`, in that order.
  const Networks &networks;
  Objective objective = Objective::Instructions;
  Effort effort = Effort::Full;
  /// Takes every value into 0..q-1, needed or not.
  bool reducesAll = false;
  Patience patience = {};
};

} // namespace bfly
