#include "core/catalogue/spelling.hpp"

#include <gtest/gtest.h>

namespace regretlab::testing {
namespace {

using Tokens = std::vector<std::string_view>;

TEST(Spelling, EditDistanceIgnoresCase) {
  EXPECT_EQ(compute_edit_distance("Kitten", "sitting"), 3);
  EXPECT_EQ(compute_edit_distance("", "abc"), 3);
  EXPECT_EQ(compute_edit_distance("UCB", "ucb"), 0);
}

TEST(Spelling, FindsEachSimilarIdentifierOnce) {
  EXPECT_EQ(find_misspellings("p.espilon + p.eps * p.eps + p.epsilon + p.delta", "epsilon"),
            (Tokens{"espilon", "eps"}));
  EXPECT_EQ(find_misspellings("p.C + p.d", "c"), Tokens{"C"});
}

TEST(Spelling, FindsAQuotedKeyThatIsNotAnIdentifier) {
  EXPECT_EQ(find_misspellings("p['step-size']", "step_size"), (Tokens{"step", "step-size"}));
}

}  // namespace
}  // namespace regretlab::testing
