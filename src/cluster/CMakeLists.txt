add_library(kmeans_cluster STATIC
  blobs.cpp
  dataset.cpp
  filter.cpp
  filtered_search.cpp
  fit.cpp
  lloyd.cpp
  matching.cpp
  moments.cpp
  picks.cpp
  points.cpp
  predictor.cpp
  scores.cpp
  search.cpp
  seeding/breathing.cpp
  seeding/coverage.cpp
  seeding/merging.cpp
  seeding/sample.cpp
  seeding/seeding.cpp
  seeding/starts.cpp
  silhouette.cpp
  sum_layout.cpp
  survey.cpp
  sweep.cpp
  tally.cpp
  tile_search.cpp
  totals.cpp)
target_link_libraries(kmeans_cluster PUBLIC kmeans_kernels)
