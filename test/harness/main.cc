#include <gtest/gtest.h>

// Weak, so that a test may bring its own.
[[gnu::weak]] int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
