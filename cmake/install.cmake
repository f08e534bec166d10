# libgaitlab, the generated manual, installing and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

file(GLOB library_sources CONFIGURE_DEPENDS library/*.c)
add_library(libgaitlab SHARED ${library_sources})
target_link_libraries(libgaitlab PRIVATE ${top_library})
target_include_directories(libgaitlab PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/library/include>)
set_target_properties(libgaitlab PROPERTIES OUTPUT_NAME gaitlab EXPORT_NAME gaitlab
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

file(GLOB manual_sources CONFIGURE_DEPENDS cli/manual/*.c)
add_executable(gaitlab_manual ${manual_sources})
target_link_libraries(gaitlab_manual PRIVATE gait_cli)
add_custom_target(manual ALL
  COMMAND gaitlab_manual man > generated/gaitlab.1
  COMMAND gaitlab_manual completion > generated/gaitlab.bash
  COMMENT "Writing the man page and bash completion")

install(TARGETS gaitlab)
install(DIRECTORY assets/ DESTINATION share/gaitlab)
install(FILES ${PROJECT_BINARY_DIR}/generated/gaitlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/generated/gaitlab.bash RENAME gaitlab
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY docs library/examples TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
if(TARGET gait_mpi)
  install(TARGETS gait_mpi DESTINATION lib/gaitlab)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gaitlab)
install(FILES library/include/gaitlab.h TYPE INCLUDE)
install(TARGETS libgaitlab EXPORT gaitlab INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT gaitlab NAMESPACE gaitlab:: FILE gaitlabConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(generated/gaitlabConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/generated/gaitlabConfigVersion.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/gaitlab.pc.in generated/gaitlab.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/generated/gaitlab.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# The Python package, which pyproject.toml asks for by its component's name.
set(python COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY library/python/gaitlab DESTINATION . ${python} PATTERN __pycache__ EXCLUDE)
install(PROGRAMS $<TARGET_FILE:libgaitlab> RENAME libgaitlab.so DESTINATION gaitlab ${python})
install(DIRECTORY assets/ DESTINATION gaitlab/share/gaitlab ${python})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "the gaitlab authors")
set(CPACK_PACKAGE_DESCRIPTION "Trains a robot from an MJCF or URDF file to walk, on the CPU.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, fonts-droid-fallback")
# What is opened at run time, which the linker's records do not show. OpenBLAS's serial build is
# not safe to call from two threads.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libopenblas0-pthread)
if(GAITLAB_VIEWER)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
    ", libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri, fonts-dejavu-core")
endif()
include(CPack)
