bfly_add_library(ir
  SOURCES Butterfly.cpp Formula.cpp Modular.cpp Network.cpp Placement.cpp Program.cpp Routine.cpp Word.cpp
  USES source)
