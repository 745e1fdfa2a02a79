bfly_add_library(verify SOURCES
  Admit.cpp Algebra.cpp Cone.cpp Contract.cpp Counter.cpp Cut.cpp Definition.cpp Domain.cpp
  Enumerate.cpp Field.cpp Import.cpp Machine.cpp Polynomial.cpp Prove.cpp Regroup.cpp Verify.cpp
  Word.cpp)
