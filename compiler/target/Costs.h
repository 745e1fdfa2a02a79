// What one instruction costs, in the units that layout and placement minimise.

#pragma once

namespace bfly {

constexpr unsigned simpleCost = 8;
constexpr unsigned multiplyCost = 9;
/// Shuffles that cross segments are slower, and those with a mask take a register or a load.
constexpr unsigned awkwardCost = 10;
/// A shuffle of two or three micro-operations.
constexpr unsigned slowCost = 20;

} // namespace bfly
