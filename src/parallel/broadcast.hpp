// Heavy to compile: include it in few source files, and in no header.
#pragma once

#include <boost/archive/binary_iarchive.hpp>
#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>
#include <sstream>

#include "parallel/job.hpp"

namespace kmeans {

/// Replaces `value`, of any type that Boost.Serialization knows, by the root's.
template <class T>
void broadcast(Job& job, T& value) {
  if (job.size() == 1) return;
  std::ostringstream sent;
  if (job.is_root()) boost::archive::binary_oarchive(sent) << value;
  std::string bytes = std::move(sent).str();
  job.broadcast_bytes(bytes);
  if (job.is_root()) return;
  std::istringstream received(std::move(bytes));
  boost::archive::binary_iarchive(received) >> value;
}

}  // namespace kmeans
