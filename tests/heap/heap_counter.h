#pragma once

#include <cstdint>

// What the calling thread has taken from the heap with new.
namespace kakomi::testing {

int64_t HeapAllocations();
int64_t HeapBytesLive();

}  // namespace kakomi::testing
