#include "core/families/semibandit/scenario.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/families/semibandit/properties.hpp"
#include "core/families/semibandit/simulation.hpp"

namespace regretlab::semibandit {
namespace {

using bandit::LossSchedule;

constexpr Range unit_range{.low = 0, .high = 1};

// The losses as the document lists them, before unused edges are pruned.
struct InputLosses {
  LossSchedule schedule;
  std::string error_path;  // Error path of the first list that has one entry per coordinate.
  Vector means;            // Empty unless the mean losses are constant.
};

InputLosses read_losses(const JsonReader& input, int coordinate_count, std::int64_t horizon) {
  if (input.has_key("switching")) {
    if (input.has_key("means") || input.has_key("table"))
      throw InputError("switching", "cannot be used with `means` or `table`");
    return {bandit::read_switching(input.get_object("switching")), "switching.phases[0]"};
  }
  if (input.has_key("table")) {
    if (input.has_key("means")) throw InputError("table", "cannot be used with `means`");
    return {bandit::read_loss_table(input, horizon), "table[0]"};
  }
  Vector means(coordinate_count);
  Rng rng(Key(1).child(Purpose::generated_means));
  for (double& mean : means) mean = (1 + rng.uniform_int(9)) / 10.0;
  if (input.has_key("means")) means = input.get_list("means");
  if (means.empty()) throw InputError("means", "is missing; give it, `switching` or a `table`");
  return {{.column_count = static_cast<int>(means.size()),
           .get_means = [means](std::int64_t, std::span<double>) -> VectorView { return means; },
           .is_noisy = true},
          "means",
          means};
}

// Returns `input_schedule` restricted to the coordinates in `indices`, in that order.
LossSchedule select_coordinates(const LossSchedule& input_schedule,
                                const std::vector<int>& indices) {
  if (std::ssize(indices) == input_schedule.column_count && std::ranges::is_sorted(indices))
    return input_schedule;
  return {.column_count = static_cast<int>(indices.size()),
          .get_means = [get_all_means = input_schedule.get_means, indices](
                           std::int64_t round, std::span<double> out) -> VectorView {
            const VectorView means = get_all_means(round, {});
            for (std::size_t index = 0; index < out.size(); ++index)
              out[index] = means[indices[index]];
            return out;
          },
          .is_noisy = input_schedule.is_noisy};
}

class SemibanditScenario final : public Scenario {
 public:
  SemibanditScenario(const JsonReader& input, const ActionSetSpecification& specification,
                     std::int64_t horizon)
      : graph_(specification.graph) {
    auto [schedule, error_path, means] = read_losses(input, graph_.input_edge_count, horizon);
    if (schedule.column_count > max_coordinate_count) {
      throw InputError(error_path, "has " + to_text(schedule.column_count) +
                                       " entries; the limit is " + to_text(max_coordinate_count));
    }
    if (!graph_.edges.empty()) {
      if (schedule.column_count != graph_.input_edge_count) {
        throw InputError(error_path,
                         "must have one entry for each edge: " + to_text(graph_.input_edge_count) +
                             ", not " + to_text(schedule.column_count));
      }
      schedule = select_coordinates(schedule, graph_.edge_numbers);
    }
    GroundTruth problem{{.set_kind = specification.set_kind,
                         .coordinate_count = schedule.column_count,
                         .actions = specification.make_action_set(schedule.column_count),
                         .node_count = static_cast<int>(graph_.positions.size()),
                         .edges = graph_.edges,
                         .horizon = static_cast<double>(horizon)}};
    Action largest_action;
    problem.actions->maximise(Vector(problem.coordinate_count, 1), largest_action);
    problem.m = static_cast<int>(largest_action.size());
    means_ = std::move(means);
    losses_ = std::make_shared<const LossSchedule>(std::move(schedule));
    problem_ = std::make_shared<const GroundTruth>(std::move(problem));
  }

  std::vector<ScenarioMeasure> get_measures() const override {
    const bool has_choice = problem_->m < problem_->coordinate_count;
    return {{Measure::regret, losses_->is_noisy && has_choice ? problem_->m : 0.0},
            {Measure::work}};
  }
  double get_relative_cost() const override { return 10.0 * problem_->coordinate_count; }

  Json get_properties() const override {
    SemibanditProperties properties{
        {.regret_kind = means_.empty() ? RegretKind::hindsight : RegretKind::pseudo}};
    if (!means_.empty()) properties.loss_means = means_;
    std::vector<NodeDescription> nodes;
    for (std::size_t node_index = 0; node_index < graph_.positions.size(); ++node_index) {
      const auto [x, y] = graph_.positions[node_index];
      nodes.push_back({x, y, graph_.node_numbers[node_index]});
    }
    if (!nodes.empty()) properties.nodes = std::move(nodes);
    std::vector<EdgeDescription> edges;
    for (std::size_t edge_index = 0; edge_index < graph_.edges.size(); ++edge_index) {
      const auto [tail, head] = graph_.edges[edge_index];
      edges.push_back({tail, head, graph_.edge_numbers[edge_index]});
    }
    if (!edges.empty()) properties.edges = std::move(edges);
    return serialise(properties);
  }

  Plan make_plan(const Family& /*family*/, const Json& policy) const override {
    const auto parsed_policy = get_policies().read(policy, *problem_);
    Plan plan = parsed_policy.plan;
    plan.bytes_per_run += 100.0 * problem_->coordinate_count;
    plan.make_simulation = [problem = problem_, losses = losses_, parsed_policy] {
      const std::shared_ptr<const Learner> prototype = parsed_policy.make(*problem);
      return make_separate_runs(
          [=](Key run_key) { return start_run(problem, losses, *prototype, run_key); });
    };
    return plan;
  }

 private:
  Graph graph_;
  Vector means_;
  std::shared_ptr<const GroundTruth> problem_;
  std::shared_ptr<const LossSchedule> losses_;
};

}  // namespace

EnvironmentKind make_semibandit_kind(
    const KindMetadata& metadata, std::vector<Parameter> parameters,
    ActionSetSpecification (*read_action_set)(const JsonReader& input)) {
  parameters.push_back(declare_list("means", "Mean losses", Omitted{}, unit_range,
                                    "The mean of each coordinate's Bernoulli loss. A graph has a "
                                    "fixed irregular pattern by default."));
  parameters.push_back(bandit::make_loss_table_parameter(
      false, "Table of losses", "Used instead of the means: one row of losses for each round."));
  parameters.push_back(
      {.key = "switching",
       .label = "Switching losses",
       .type = Type::object,
       .default_value = Omitted{},
       .help = "Used instead of the means: phases of losses that repeat in a cycle.",
       .fields = bandit::make_switching_parameters()});
  return {.kind = {metadata, std::move(parameters)},
          .traits = {metadata.id},
          .families = {"semibandit"},
          .make_scenario = [read_action_set](const Json& environment, std::int64_t horizon) {
            const JsonReader input(environment);
            return std::make_unique<SemibanditScenario>(input, read_action_set(input), horizon);
          }};
}

}  // namespace regretlab::semibandit
