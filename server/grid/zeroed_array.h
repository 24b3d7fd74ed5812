#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

namespace kakomi {

// A fixed array that starts as all zero bytes. The system maps a large one page by page as it is
// written, so a match on a huge map starts at once and pays only for where its players have been.
template <typename T>
class ZeroedArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit ZeroedArray(size_t size) : items_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))) {
    if (items_ == nullptr) throw std::bad_alloc();
  }

  T& operator[](size_t index) { return items_.get()[index]; }
  const T& operator[](size_t index) const { return items_.get()[index]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };

  std::unique_ptr<T, Free> items_;
};

}  // namespace kakomi
