#include "core/catalogue/goal.hpp"

#include "core/catalogue/declare.hpp"
#include "core/catalogue/json_access.hpp"

namespace regretlab {

Parameter make_goal_parameter() {
  return {.key = "goal",
          .label = "Goal",
          .type = Type::kind,
          .default_value = Omitted{},
          .help = "The objective by which policies are compared. The default is regret.",
          .kinds = {
              {{.id = "regret",
                .title = "Least regret",
                .summary = "Collect as much total reward as possible, compared with always playing "
                           "the best arm."}},
              {{.id = "fixed-budget",
                .title = "Best arm, on a budget",
                .summary = "Identify the best arm at the end of the horizon. Rewards along the way "
                           "do not count."}},
              {{.id = "fixed-confidence",
                .title = "Best arm, with confidence",
                .summary = "Stop as soon as the evidence identifies the best arm. The horizon "
                           "limits the number of rounds."},
               {declare_number("delta", "Risk δ", 0.05, {1e-100, 0.999999}, {1e-6, 0.5},
                               "The allowed probability of stopping with a wrong answer."),
                declare_choice(
                    "threshold", "Threshold", {"proved", "heuristic"},
                    "The proved threshold keeps the error probability below δ. The heuristic one, "
                    "ln((ln t + 1)/δ), stops sooner and has no guarantee.")}}}};
}

Goal read_goal(const Json& validated_goal) {
  const JsonReader reader(validated_goal);
  if (reader.get_text("kind") == "regret") return {};
  if (reader.get_text("kind") == "fixed-budget") return {Goal::Kind::fixed_budget};
  return {Goal::Kind::fixed_confidence, reader.get_number("delta"),
          reader.get_text("threshold") == "proved"};
}

}  // namespace regretlab
