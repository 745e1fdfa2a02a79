# A lower bound on the cost of a Network's reductions, from the conflicts that its ranges imply.

find_path(CBC_HEADERS CbcModel.hpp PATH_SUFFIXES coin coin-or cbc/coin REQUIRED)

bfly_add_library(excess/bound USES excess/ranges)
target_include_directories(bfly-excess-bound SYSTEM PRIVATE ${CBC_HEADERS})
target_link_libraries(bfly-excess-bound PRIVATE Cbc OsiClp Clp Osi CoinUtils)
