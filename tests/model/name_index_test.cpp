#include "model/name_index.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "model/model.h"

namespace netloupe {
namespace {

TEST(NameIndex, AgreesWithAMapThroughRandomChanges) {
  std::mt19937 random(7);
  NameIndex index;
  std::map<std::string, uint32_t> expected;
  for (uint32_t step = 0; step < 20'000; ++step) {
    // Short, so that names recur. Among them are the empty one, and some that hold a NUL.
    std::string name(random() % 7, '\0');
    for (char& letter : name) letter = static_cast<char>(random() % 4);

    ASSERT_EQ(index.find(name), expected.contains(name) ? expected[name] : kNone);
    if (step % 5 == 0) {
      index.assign(name, step);
      expected[name] = step;
    } else {
      ASSERT_EQ(index.insert(name, step), expected.try_emplace(name, step).first->second);
    }
  }
  EXPECT_GT(expected.size(), 2000U);
}

}  // namespace
}  // namespace netloupe
