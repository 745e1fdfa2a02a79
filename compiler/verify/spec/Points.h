// The points at which polynomials are compared: how many it takes, and drawing them.

#pragma once

#include "verify/spec/Contract.h"

#include "llvm/ADT/ArrayRef.h"

#include <random>

namespace bfly::verify {

/// Whoever wrote the code must not have known what this will give.
using Random = std::mt19937_64;

/// A degree that stands for itself and all above it.
constexpr unsigned unboundedDegree = UINT8_MAX;
/// This many values fill a vector register.
constexpr unsigned pointGranule = 8;
/// A proof about inverses compares at most 2^22 polynomials with each other.
constexpr unsigned comparedBits = 22;

/// Up to q = 3 a value is its own inverse. Above, the inverse is a power of too high a degree for
/// random points, and counts as a new variable.
inline bool inverseIsVariable(Field field) { return field.q > 3; }

struct Degrees {
  /// The highest of any part of the function, and of any norm.
  unsigned function = 1;
  unsigned norm = 0;
  /// Whether some inverse is of a value that has an inverse in it.
  bool nestsInverses = false;
};

/// `inputs` has the degree of the words of each input, or nothing if all are 1.
Degrees degreesOf(const Contract &contract, llvm::ArrayRef<unsigned> inputs = {});

struct Points {
  unsigned count = 0;
  /// A wrong congruence of the function's degree passes them with a chance below 2^-errorBits.
  unsigned errorBits = 0;
  /// Whether they are 0 and each unit vector. Those settle a function of degree 1 with no error.
  bool isExact = false;
};

/// None if the function is not linear, or has too many words.
std::optional<Points> exactPoints(const Contract &contract);

/// Fails if the points, or the values at them, would take too much memory.
llvm::Expected<Points> choosePoints(const Contract &contract);

/// Whether the values of a function at so many points fit in memory.
bool fitsInMemory(const Contract &contract, uint64_t points);

/// Uniform below the bound.
uint64_t draw(Random &random, uint64_t bound);
Samples drawSamples(Random &random, Field field, size_t count);

/// Values for the words of each input. They are independent, except as the contract assumes.
std::vector<Samples> drawInputs(const Contract &contract, Points points, Random &random);

} // namespace bfly::verify
