# Assembles the npm package, with the demo page at its root, in package/ of the build folder.
set(package ${PROJECT_BINARY_DIR}/package)

add_executable(kmeans_wasm bindings.cpp)
target_link_libraries(kmeans_wasm PRIVATE kmeans_image)
set_target_properties(kmeans_wasm PROPERTIES
  OUTPUT_NAME engine RUNTIME_OUTPUT_DIRECTORY ${package}/lib)
# One ES module with the binary inside, which uses only what Node and browsers share: no loader or
# bundler has a file to find.
target_link_options(kmeans_wasm PRIVATE
  --bind --no-entry -sMODULARIZE -sEXPORT_ES6 -sSINGLE_FILE -sENVIRONMENT=web -sFILESYSTEM=0
  -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=4MB)

configure_file(package.json ${package}/package.json COPYONLY)
configure_file(demo/index.html ${package}/index.html COPYONLY)
configure_file(demo/style.css ${package}/demo/style.css COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${package}/LICENSE COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/docs/web.md ${package}/README.md COPYONLY)

file(GLOB typescript CONFIGURE_DEPENDS lib/*.ts demo/*.ts)
add_custom_command(
  OUTPUT ${package}/lib/index.js
  COMMAND node_modules/.bin/tsc --noEmitOnError --outDir ${package}
  DEPENDS ${typescript} tsconfig.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_custom_target(kmeans_typescript ALL DEPENDS ${package}/lib/index.js)
