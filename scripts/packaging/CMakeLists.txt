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
