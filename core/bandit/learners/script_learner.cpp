#include <nlohmann/json.hpp>
#include <utility>

#include "core/bandit/learners/arm_scorer.hpp"
#include "core/bandit/learners/script_learner.hpp"
#include "core/bandit/model/frame.hpp"
#include "core/catalogue/argument_reader.hpp"
#include "core/catalogue/input_error.hpp"

namespace regretlab::bandit {
namespace {

std::vector<Parameter> make_belief_parameters() {
  std::vector<Parameter> parameters;
  const auto add_parameter = [&](std::string_view key, Range range) {
    parameters.push_back({.key = key, .default_value = Omitted{}, .range = range});
  };
  for (const char* key : {"estimate", "low", "high", "mean", "score"})
    add_parameter(key, {-1e15, 1e15});
  for (const char* key : {"alpha", "beta"}) add_parameter(key, shape_range);
  add_parameter("variance", {1e-24, 1e24});
  add_parameter("probability", {0, 1 + 1e-9});
  return parameters;
}

ArmBelief read_belief(const Json& validated_belief) {
  const JsonReader reader(validated_belief);
  const auto get_required_number = [&](const char* key) {
    if (!reader.has_key(key)) throw InputError(key, "is missing");
    return reader.get_number(key);
  };
  if (reader.has_key("alpha") || reader.has_key("beta"))
    return Beta{get_required_number("alpha"), get_required_number("beta")};
  if (reader.has_key("mean") || reader.has_key("variance"))
    return Gaussian{get_required_number("mean"), get_required_number("variance")};
  if (reader.has_key("low") || reader.has_key("high")) {
    const Interval interval{get_required_number("low"), get_required_number("estimate"),
                            get_required_number("high")};
    if (interval.high < interval.low) throw InputError("high", "is below low");
    return interval;
  }
  return reader.has_key("estimate") ? ArmBelief(Point{get_required_number("estimate")}) : Unknown{};
}

void read_beliefs(const Json& belief_list, BeliefSnapshot& snapshot) {
  const auto parameters = make_belief_parameters();
  for (const Json& belief_json : belief_list) {
    prefix_error_path(format_subscript(snapshot.beliefs.size()), [&] {
      const Json validated_belief = check_object(belief_json, parameters, {});
      const JsonReader reader(validated_belief);
      snapshot.beliefs.push_back(read_belief(validated_belief));
      if (reader.has_key("score")) snapshot.scores.push_back(reader.get_number("score"));
      if (reader.has_key("probability"))
        snapshot.probabilities.push_back(reader.get_number("probability"));
    });
  }
  // Scores and probabilities are shown only if every arm has one.
  for (auto* per_arm_values : {&snapshot.scores, &snapshot.probabilities}) {
    if (per_arm_values->size() < belief_list.size()) per_arm_values->clear();
  }
  if (!snapshot.scores.empty()) snapshot.score_name = "score";
}

}  // namespace

BeliefSnapshot inspect_script(const Script& script) {
  BeliefSnapshot snapshot{.reason = "the code chose it"};
  const std::string inspect_json = script.inspect();
  if (inspect_json.empty()) return snapshot;
  try {
    const Json belief_list = parse_json(inspect_json);
    if (!belief_list.is_array()) throw InputError("", "must return a list");
    check_per_arm_length("", belief_list.size(), script.arm_count());
    read_beliefs(belief_list, snapshot);
  } catch (const InputError& error) {
    throw ScriptError(error.with_path_prefix("inspect()").what());
  }
  return snapshot;
}

Vector get_belief_centres(const BeliefSnapshot& snapshot) {
  Vector centres;
  for (const ArmBelief& belief : snapshot.beliefs) {
    if (const auto* point = std::get_if<Point>(&belief)) centres.push_back(point->estimate);
    if (const auto* interval = std::get_if<Interval>(&belief))
      centres.push_back(interval->estimate);
    if (const auto* beta = std::get_if<Beta>(&belief)) centres.push_back(beta->mean());
    if (const auto* gaussian = std::get_if<Gaussian>(&belief)) centres.push_back(gaussian->mean);
  }
  if (centres.size() < snapshot.beliefs.size()) centres.clear();
  return centres;
}

BeliefSnapshot ScriptLearner::inspect() const {
  BeliefSnapshot snapshot = inspect_script(script_);
  if (!snapshot.beliefs.empty()) return snapshot;
  for (const ArmStatistics& statistics : statistics_)
    snapshot.beliefs.push_back(make_average_belief(statistics));
  return snapshot;
}

void ScriptLearner::describe(int played_arm, double reward, VectorView means,
                             const Problem& problem, Json& frame) const {
  write_frame({.snapshot = inspect(),
               .statistics = statistics_,
               .played_arm = played_arm,
               .reward = reward,
               .means = to_vector(means)},
              problem, frame);
}

}  // namespace regretlab::bandit
