add_subdirectory(source)

find_program(ANTLR4_EXECUTABLE antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY antlr4-runtime REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/BflyLexer.cpp ${generated}/BflyLexer.h
         ${generated}/BflyParser.cpp ${generated}/BflyParser.h
  COMMAND ${ANTLR4_EXECUTABLE} -Dlanguage=Cpp -Werror -no-listener -package bfly::grammar
          -o ${generated} Bfly.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS Bfly.g4
  COMMENT "Generating the parser")

add_library(bfly-grammar STATIC ${generated}/BflyLexer.cpp ${generated}/BflyParser.cpp)
target_include_directories(bfly-grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE_DIR})
target_link_libraries(bfly-grammar PUBLIC ${ANTLR4_LIBRARY})

add_subdirectory(prelude)

bfly_add_library(dsl SOURCES ${generated}/Prelude.cpp USES source)
target_link_libraries(bfly-dsl PRIVATE bfly-grammar)

# What ANTLR 4.7 generates is not valid C++20.
set_target_properties(bfly-grammar bfly-dsl PROPERTIES CXX_STANDARD 17)
