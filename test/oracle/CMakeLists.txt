find_path(BFLY_FLINT_INCLUDE_DIR flint/nmod_poly.h REQUIRED)
find_library(BFLY_FLINT_LIBRARY flint REQUIRED)

add_library(bfly-oracle STATIC Oracle.cpp)
target_include_directories(bfly-oracle PUBLIC ..)
target_include_directories(bfly-oracle SYSTEM PRIVATE ${BFLY_FLINT_INCLUDE_DIR})
target_link_libraries(bfly-oracle PRIVATE ${BFLY_FLINT_LIBRARY})
bfly_enable_warnings(bfly-oracle)
