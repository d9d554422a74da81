#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <vector>

#include "core/platform.hpp"

namespace kmeans {

template <class T>
struct BufferAllocator {
  using value_type = T;

  BufferAllocator() = default;
  template <class U>
  explicit BufferAllocator(const BufferAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t /*count*/) { std::free(memory); }
  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }
  bool operator==(const BufferAllocator&) const = default;
};

/// An aligned vector whose new elements are uninitialised unless a value is given, so that the
/// thread that fills a page is the first to touch it.
template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

}  // namespace kmeans
