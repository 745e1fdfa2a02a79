# The installed tree, and the Debian package of it. No file in it names the prefix, so it can move.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Only an LLVM outside the system's folders needs a run path. Debian's is reached by a link from its
# development package, and a run path to that link would hide the package that bfly depends on.
get_target_property(llvm_library LLVM LOCATION)
file(REAL_PATH ${llvm_library} llvm_library)
cmake_path(GET llvm_library PARENT_PATH llvm_folder)
if(NOT llvm_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
  set_target_properties(bfly PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

set_target_properties(bfly-runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS bfly bfly-runtime EXPORT bfly INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY runtime/include/ TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/bfly)
# A cross build for any size of pointer can run the compiler.
write_basic_package_version_file(bflyConfigVersion.cmake COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(EXPORT bfly NAMESPACE bfly:: FILE bflyTargets.cmake DESTINATION ${package})
install(FILES cmake/bflyConfig.cmake cmake/BflyKernels.cmake
              ${PROJECT_BINARY_DIR}/bflyConfigVersion.cmake DESTINATION ${package})

# The manual keeps the layout of the source tree, so that its links hold.
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples runtime TYPE DOC
        REGEX "/(examples|runtime)/CMakeLists.txt$|/(target|build|Cargo.lock)$" EXCLUDE)
install(DIRECTORY dsl/prelude DESTINATION ${CMAKE_INSTALL_DOCDIR}/dsl
        FILES_MATCHING PATTERN *.bfly)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The bfly project")
set(CPACK_PACKAGE_DESCRIPTION
    "It turns a short description of a polynomial ring into vectorised, constant-time kernels,
places their modular reductions, and proves the code that it writes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS cmake)
include(CPack)
