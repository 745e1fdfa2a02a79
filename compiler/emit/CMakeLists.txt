bfly_add_library(emit
  SOURCES BoundChecks.cpp Code.cpp Contract.cpp Function.cpp Header.cpp Lower.cpp Module.cpp
          Schedule.cpp Tables.cpp
  USES ir target)
