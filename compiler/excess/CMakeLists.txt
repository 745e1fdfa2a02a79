bfly_add_library(excess
  SOURCES Algebra.cpp Arithmetic.cpp Audit.cpp BinaryFunction.cpp Chains.cpp Explain.cpp Flow.cpp
          Optimality.cpp Place.cpp Polynomial.cpp Ranges.cpp Repair.cpp Search.cpp Simulate.cpp
          UnaryFunction.cpp Witness.cpp
  USES ir target)
