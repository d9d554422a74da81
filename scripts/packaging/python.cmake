# Chooses Python3_EXECUTABLE, for kmeans_plot and the tests. The python3 on PATH may be a private
# build that does not see the system's packages, so the system's own is the second choice.
function(python_has python module result)
  execute_process(
    COMMAND ${python} -c "import importlib.util as u, sys; u.find_spec('${module}') and print(sys.executable)"
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

if(NOT Python3_EXECUTABLE)
  python_has(python3 matplotlib Python3_EXECUTABLE)
endif()
if(NOT Python3_EXECUTABLE)
  set(Python3_EXECUTABLE /usr/bin/python3)
endif()
