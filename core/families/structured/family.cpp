#include <vector>

#include "core/families/structured/frame.hpp"
#include "core/families/structured/policy.hpp"
#include "core/families/structured/structure_reader.hpp"

namespace regretlab {

namespace structured {

const Policies& get_policies() {
  static const Policies policy_list{{"Using a structure",
                                     {
                                         POLICY(sp_k),
                                         POLICY(sp_lambda),
                                         POLICY(sp_slide),
                                         POLICY(ossb),
                                         POLICY(minigame),
                                         POLICY(game_tracking),
                                         POLICY(osub),
                                         POLICY(ckl_ucb),
                                         POLICY(rank1_thompson),
                                         POLICY(allocation_matching),
                                         POLICY(cat_se),
                                     }}};
  return policy_list;
}

#define STRUCTURE(name)                                \
  [] {                                                 \
    extern StructureKind declare_##name##_structure(); \
    return declare_##name##_structure();               \
  }()

const std::vector<StructureKind>& get_structures() {
  static const std::vector<StructureKind> structure_list{
      STRUCTURE(unconstrained), STRUCTURE(sparse),      STRUCTURE(linear),   STRUCTURE(unimodal),
      STRUCTURE(lipschitz),     STRUCTURE(categorised), STRUCTURE(rank_one),
  };
  return structure_list;
}

}  // namespace structured

Family declare_structured_family() {
  return {.name = "structured",
          .policies = structured::get_policies().get_kinds(),
          .cross_family_group = "Using a structure",
          .symbols = {{"t", "the round"},
                      {"n", "the horizon"},
                      {"T_a", "an arm's pulls so far"},
                      {R"(\hat\mu)", "an arm's average"},
                      {R"(\theta_a)", "a random sample of an arm's mean"}},
          .frame_describers = {describe_type<structured::StructuredFrame>,
                               describe_type<structured::MinigameFrame>}};
}

}  // namespace regretlab
