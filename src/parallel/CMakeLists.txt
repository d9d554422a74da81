find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(kmeans_job STATIC job.cpp launch.cpp)
target_link_libraries(kmeans_job
  PUBLIC kmeans_core Boost::serialization
  PRIVATE OpenMP::OpenMP_CXX fmt::fmt)

if(KMEANS_WITH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS mpi)

  # What "kmeans/mpi.hpp" needs.
  add_library(kmeans_parallel STATIC mpi_ranks.cpp)
  target_link_libraries(kmeans_parallel PUBLIC kmeans_core MPI::MPI_CXX PRIVATE Boost::mpi)

  target_sources(kmeans_job PRIVATE mpi_job.cpp)
  target_link_libraries(kmeans_job PRIVATE kmeans_parallel Boost::mpi)
else()
  target_sources(kmeans_job PRIVATE no_mpi.cpp)
endif()
