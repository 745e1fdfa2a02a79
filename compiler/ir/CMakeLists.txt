bfly_add_library(ir
  SOURCES Butterfly.cpp Formula.cpp Modular.cpp Network.cpp Placement.cpp Program.cpp Ring.cpp
          Routine.cpp Word.cpp
  USES source)
