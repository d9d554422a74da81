#include "core/collectives.hpp"

#include <new>
#include <numeric>

#include "kmeans/error.hpp"

namespace kmeans {

Placement place(std::size_t count, Ranks& ranks) {
  const auto counts = all_gather(ranks, std::vector{static_cast<std::int64_t>(count)});
  return {std::accumulate(counts.begin(), counts.begin() + ranks.rank(), std::int64_t{0}),
          std::accumulate(counts.begin(), counts.end(), std::int64_t{0})};
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const std::bad_alloc&) {
    return "out of memory; ask for more memory or more nodes, or fit on a sample of the rows";
  } catch (const std::exception& error) {
    return error.what();
  }
}

void agree(Ranks& ranks, const std::string& failure) {
  std::vector<char> mine(failure.begin(), failure.end());
  if (!mine.empty()) mine.push_back('\0');
  const std::vector<char> all = all_gather(ranks, mine);
  if (!all.empty()) throw SharedError(all.data());
}

}  // namespace kmeans
