#include "tests/heap/heap_counter.h"

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

thread_local int64_t allocations = 0;
thread_local int64_t bytes_live = 0;

}  // namespace

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* memory = std::malloc(size == 0 ? 1 : size);
  ++allocations;
  bytes_live += static_cast<int64_t>(malloc_usable_size(memory));
  return memory;
}

void* operator new(size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}

// Asio takes the memory of its operations from here, and gives it back with free.
extern "C" void* aligned_alloc(size_t alignment, size_t size) noexcept {
  ++allocations;
  return memalign(alignment, size);
}

void operator delete(void* memory) noexcept {
  bytes_live -= static_cast<int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept { operator delete(memory); }

namespace kakomi::testing {

int64_t HeapAllocations() { return allocations; }
int64_t HeapBytesLive() { return bytes_live; }

}  // namespace kakomi::testing
