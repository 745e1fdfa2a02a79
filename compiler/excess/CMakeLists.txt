bfly_add_library(excess
  SOURCES Algebra.cpp Arithmetic.cpp Audit.cpp BinaryFunction.cpp Chains.cpp Choose.cpp
          Enumeration.cpp Explain.cpp Flow.cpp Optimality.cpp Place.cpp Polynomial.cpp Proof.cpp
          Ranges.cpp Repair.cpp RowEvaluator.cpp Scott.cpp Search.cpp Simulate.cpp Substitute.cpp
          Sweep.cpp Trials.cpp UnaryFunction.cpp Witness.cpp
  USES ir target)
