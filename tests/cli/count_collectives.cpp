// Linked into a copy of the program: counts rank 0's MPI calls through the profiling interface,
// and prints them as "calls NAME COUNT" at the end.
#include <mpi.h>

#include <cstdio>
#include <map>
#include <string>

namespace {
std::map<std::string, int> calls;
}

#define COUNTED(name, parameters, arguments) \
  int name parameters {                      \
    ++calls[#name];                          \
    return P##name arguments;                \
  }

using Comm = MPI_Comm;
using Type = MPI_Datatype;

// clang-format off
COUNTED(MPI_Barrier, (Comm c), (c))
COUNTED(MPI_Bcast, (void* b, int n, Type t, int root, Comm c), (b, n, t, root, c))
COUNTED(MPI_Send, (const void* s, int n, Type t, int to, int tag, Comm c), (s, n, t, to, tag, c))
COUNTED(MPI_Reduce, (const void* s, void* r, int n, Type t, MPI_Op op, int root, Comm c),
        (s, r, n, t, op, root, c))
COUNTED(MPI_Allgather, (const void* s, int n, Type t, void* r, int m, Type u, Comm c),
        (s, n, t, r, m, u, c))
COUNTED(MPI_Allgatherv,
        (const void* s, int n, Type t, void* r, const int* m, const int* at, Type u, Comm c),
        (s, n, t, r, m, at, u, c))
COUNTED(MPI_Gatherv,
        (const void* s, int n, Type t, void* r, const int* m, const int* at, Type u, int root, Comm c),
        (s, n, t, r, m, at, u, root, c))
COUNTED(MPI_Scatterv,
        (const void* s, const int* n, const int* at, Type t, void* r, int m, Type u, int root, Comm c),
        (s, n, at, t, r, m, u, root, c))
// clang-format on

int MPI_Allreduce(const void* sent, void* received, int count, Type type, MPI_Op op, Comm ranks) {
  int commutes = 0;
  MPI_Op_commutative(op, &commutes);
  ++calls["MPI_Allreduce"];
  if (op != MPI_SUM && commutes != 0) ++calls["custom_operation"];
  return PMPI_Allreduce(sent, received, count, type, op, ranks);
}

int MPI_Finalize() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (const auto& [name, count] : calls) {
    if (rank == 0) std::fprintf(stderr, "calls %s %d\n", name.c_str(), count);
  }
  return PMPI_Finalize();
}
