include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The library.
add_library(kmeans INTERFACE)
target_link_libraries(kmeans INTERFACE kmeans_cluster)
set(exported kmeans kmeans_core kmeans_kernels kmeans_cluster)
set(has_mpi FALSE)
if(KMEANS_BUILD_PROGRAM AND KMEANS_WITH_MPI)
  set(has_mpi TRUE)
  add_library(kmeans_with_mpi INTERFACE)
  set_target_properties(kmeans_with_mpi PROPERTIES EXPORT_NAME mpi)
  target_link_libraries(kmeans_with_mpi INTERFACE kmeans kmeans_parallel)
  list(APPEND exported kmeans_with_mpi kmeans_parallel)
endif()
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kmeans)
configure_file(kmeansConfig.cmake.in kmeansConfig.cmake @ONLY)
write_basic_package_version_file(kmeansConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS ${exported} EXPORT kmeansTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT kmeansTargets NAMESPACE kmeans:: DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/kmeansConfig.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/kmeansConfigVersion.cmake DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/kmeans TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(NOT KMEANS_BUILD_PROGRAM)
  return()
endif()

# The program keeps finding the libraries of the modules or the conda prefix it was built with.
set_target_properties(kmeans_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS kmeans_mpi)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/slurm DESTINATION share/kmeans USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES completion.bash
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME kmeans_mpi)
set(man_page ${CMAKE_CURRENT_BINARY_DIR}/kmeans_mpi.1)
install(CODE "execute_process(OUTPUT_FILE [[${man_page}]] COMMAND_ERROR_IS_FATAL ANY
  COMMAND [[${CMAKE_CURRENT_SOURCE_DIR}/man_page.sh]] [[$<TARGET_FILE:kmeans_mpi>]])")
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

# The Python tools go beside the program, starting with the Python that has their packages.
function(kmeans_add_tool name source)
  file(READ ${source} text)
  string(REPLACE "#!/usr/bin/env python3" "#!${Python3_EXECUTABLE}" text "${text}")
  file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/${name} CONTENT "${text}" FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  install(PROGRAMS ${PROJECT_BINARY_DIR}/${name} TYPE BIN)
endfunction()
kmeans_add_tool(kmeans_plot ${PROJECT_SOURCE_DIR}/scripts/kmeans_plot.py)
kmeans_add_tool(kmeans_scaling ${PROJECT_SOURCE_DIR}/scripts/scaling.py)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_NAME kmeans-mpi)
set(CPACK_PACKAGE_CONTACT "The kmeans_mpi authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libboost-mpi-dev, libhwy-dev")
include(CPack)
