bfly_add_library(verify SOURCES
  Admit.cpp AdmitModule.cpp Algebra.cpp Calls.cpp Case.cpp Cone.cpp Contract.cpp Counter.cpp
  Cut.cpp Definition.cpp Describe.cpp Dispatch.cpp Domain.cpp Enumerate.cpp Field.cpp Import.cpp
  Inversion.cpp Judge.cpp Lift.cpp Machine.cpp Parse.cpp Phases.cpp Points.cpp Polynomial.cpp
  Powers.cpp Product.cpp Program.cpp Prove.cpp Refute.cpp Registers.cpp Regroup.cpp Rewrite.cpp
  Ring.cpp Transform.cpp Verify.cpp Widened.cpp Wipe.cpp Word.cpp)
