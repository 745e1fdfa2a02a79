bfly_add_library(emit
  SOURCES BoundChecks.cpp Code.cpp Contract.cpp Describe.cpp Dispatch.cpp Expand.cpp Function.cpp
          Header.cpp HighProducts.cpp Lower.cpp MachineCode.cpp Module.cpp Operations.cpp
          Schedule.cpp Tables.cpp
  USES ir target)
