// A model is millions of small objects. They come from slabs that each hold one size, which is
// quicker than malloc and needs no header. So malloc can be Emscripten's smallest.
//
// Running out of memory ends the instance, rather than throw std::bad_alloc. Most functions then
// can't throw at all, and need no code to clean up after an exception.
#include <cstdint>
#include <cstdlib>
#include <new>

// It is in host.js.
extern "C" [[noreturn]] void netloupe_out_of_memory() noexcept;

namespace {

constexpr size_t kGrain = 8;
constexpr size_t kLargestSmall = 256;
constexpr size_t kSlabSize = size_t{16} << 10;
constexpr size_t kSlabsAtOnce = 16;

struct FreeBlock {
  FreeBlock* next;
};

// By the size of their blocks in grains. A slab keeps its size, and is never given back.
FreeBlock* free_blocks[(kLargestSmall / kGrain) + 1];
// For all of memory. It is 0 where malloc is in charge.
uint8_t grains_by_slab[(uint64_t{1} << 32) / kSlabSize];

uint8_t& grains_at(const void* memory) {
  return grains_by_slab[reinterpret_cast<uintptr_t>(memory) / kSlabSize];
}

void* checked(void* memory) {
  if (!memory) netloupe_out_of_memory();
  return memory;
}

void put_back(void* memory, size_t grains) {
  auto* block = static_cast<FreeBlock*>(memory);
  block->next = free_blocks[grains];
  free_blocks[grains] = block;
}

void add_slab(size_t grains) {
  static char* next_slab = nullptr;
  static size_t slabs_left = 0;
  if (slabs_left == 0) {
    next_slab =
        static_cast<char*>(checked(std::aligned_alloc(kSlabSize, kSlabsAtOnce * kSlabSize)));
    slabs_left = kSlabsAtOnce;
  }
  grains_at(next_slab) = static_cast<uint8_t>(grains);
  const size_t size = grains * kGrain;
  for (size_t index = kSlabSize / size; index-- > 0;) put_back(next_slab + (index * size), grains);
  next_slab += kSlabSize;
  --slabs_left;
}

}  // namespace

void* operator new(size_t size) {
  if (size > kLargestSmall) return checked(std::malloc(size));
  const size_t grains = size == 0 ? 1 : (size + kGrain - 1) / kGrain;
  if (!free_blocks[grains]) add_slab(grains);
  FreeBlock* block = free_blocks[grains];
  free_blocks[grains] = block->next;
  return block;
}

void operator delete(void* memory) noexcept {
  if (const size_t grains = grains_at(memory)) {
    put_back(memory, grains);
  } else {
    std::free(memory);
  }
}
