# Finds LLVM 19 or later, and makes the target bfly-llvm. To choose one, set LLVM_DIR.

# LLVM's package accepts no version but its own, so a range cannot be asked for. Debian keeps each
# version in a folder, and the oldest that will do is the one that bfly is measured with.
file(GLOB debian_llvms /usr/lib/llvm-19 /usr/lib/llvm-[2-9][0-9])
find_package(LLVM REQUIRED CONFIG HINTS ${debian_llvms})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "bfly needs LLVM 19 or later, but ${LLVM_DIR} has ${LLVM_PACKAGE_VERSION}. "
                      "Install a newer one, and name its lib/cmake/llvm with -DLLVM_DIR.")
endif()

add_library(bfly-llvm INTERFACE)
target_include_directories(bfly-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(bfly-llvm INTERFACE LLVM)
