// Running out of memory ends the instance, rather than throw std::bad_alloc. Most functions then
// can't throw at all, and need no code to clean up after an exception.
#include <algorithm>
#include <cstdlib>
#include <new>

// It is in host.js.
extern "C" [[noreturn]] void netloupe_out_of_memory() noexcept;

void* operator new(size_t size) {
  void* memory = std::malloc(std::max<size_t>(size, 1));
  if (!memory) netloupe_out_of_memory();
  return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
