#pragma once

#include <cstdint>

// What the calling thread has taken from the heap with new. Asio's aligned allocations are counted
// too, but not their bytes.
namespace kakomi::testing {

int64_t HeapAllocations();
int64_t HeapBytesLive();

}  // namespace kakomi::testing
