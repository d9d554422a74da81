// Two teams of ranks, each clustering its own rows. Try: mpiexec -n 4 ./example
#include <cstdio>
#include <kmeans/kmeans.hpp>
#include <kmeans/mpi.hpp>

int main(int argc, char** argv) {
  int threading, rank;
  MPI_Comm team;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &team);
  kmeans::MpiRanks ranks(team);

  const double rows[] = {0.0 + rank, 100.0 + rank};  // This rank's 2 rows of 1 column.
  const kmeans::Shard shard{{rows, kmeans::Element::float64, 2, 1}};
  const kmeans::FitResult fit = kmeans::fit(shard, {.clusters = 2}, ranks);

  const auto centroid_of = [&](int row) { return fit.model.centroids[fit.labels[row]][0]; };
  if (ranks.rank() == 0) std::printf("team %d: %g and %g\n", rank, centroid_of(0), centroid_of(1));
  MPI_Finalize();
}
