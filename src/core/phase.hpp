#pragma once

#include <string_view>

#include "kmeans/observer.hpp"

namespace kmeans {

/// Tells an observer that a phase lasts as long as this object.
class Phase {
 public:
  Phase(Observer& observer, std::string_view name) : observer_(observer) { observer_.enter(name); }
  ~Phase() { observer_.leave(); }
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;

 private:
  Observer& observer_;
};

/// Does `work` as one phase.
template <class Work>
auto timed(Observer& observer, std::string_view name, Work work) {
  const Phase phase(observer, name);
  return work();
}

}  // namespace kmeans
