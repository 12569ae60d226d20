#include "core/families/linear/features.hpp"

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/bandit/model/feedback_queue.hpp"

namespace regretlab::linear {
namespace {

constexpr int max_dimension = 200;
constexpr int max_constraint_count = 500;
constexpr unsigned max_constraint_entries = 20'000;
constexpr double max_action_entries = 4e6;
constexpr Range entry_range{.low = -1e4, .high = 1e4};

void read_theta(JsonReader input, GroundTruth& truth) {
  int& dimension = truth.dimension;
  if (input.has_key("theta")) {
    for (const char* key : {"prior", "dimension"}) {
      if (input.has_key(key)) throw InputError(key, "cannot be used with `theta`");
    }
    truth.theta = input.get_list("theta");
    dimension = static_cast<int>(truth.theta.size());
    return;
  }
  if (!input.has_key("prior")) throw InputError("theta", "is missing; give it, or `prior`");
  if (!input.has_key("dimension") && !input.has_key("actions"))
    throw InputError("dimension", "is missing; `prior` needs it");
  dimension = input.has_key("dimension") ? input.get_integer("dimension")
                                         : input.get_table("actions").cols();
  if (dimension > max_dimension)
    throw InputError("actions[0]", "has more entries than the limit of " + to_text(max_dimension));
  truth.prior_variance = input.get_object("prior").get_number("variance");
  truth.prior_root = Matrix::identity(dimension);
  scale_vector(truth.prior_root.entries(), std::sqrt(truth.prior_variance));
}

Matrix read_action_table(JsonReader input, const std::string& key, int dimension) {
  Matrix action_rows = input.get_table(key);
  if (action_rows.cols() == dimension) return action_rows;
  throw InputError(key + "[0]", "has " + to_text(action_rows.cols()) + " entries, but θ has " +
                                    to_text(dimension));
}

void read_polytope(JsonReader set_input, Problem& problem) {
  problem.constraints = read_action_table(set_input, "constraints", problem.dimension);
  if (problem.constraints.entries().size() > max_constraint_entries)
    throw InputError("constraints",
                     "has more numbers than the limit of " + to_text(max_constraint_entries));
  problem.limits = set_input.get_list("limits");
  if (std::ssize(problem.limits) != problem.constraints.rows()) {
    throw InputError("limits", "must have one entry for each constraint: " +
                                   to_text(problem.constraints.rows()) + ", not " +
                                   to_text(static_cast<double>(problem.limits.size())));
  }
  Polytope polytope(problem.constraints, problem.limits);
  if (polytope.is_empty())
    throw InputError("constraints", "leave no action: the polytope is empty");
  problem.region.polytope = polytope;
  // The polytope is bounded if every coordinate is bounded above and their sum is bounded below.
  Vector vertex(problem.dimension);
  for (int i = 0; i <= problem.dimension; ++i) {
    Vector direction(problem.dimension, i < problem.dimension ? 0 : -1);
    if (i < problem.dimension) direction[i] = 1;
    if (polytope.find_maximiser(direction, vertex) && max_abs(vertex) < 1e6) continue;
    throw InputError("constraints",
                     "leave the polytope unbounded: " +
                         (i < problem.dimension ? "coordinate " + to_text(i + 1) + " can pass 1e6"
                                                : "a coordinate can fall below -1e6"));
  }
}

void read_action_set(JsonReader set_input, Problem& problem) {
  const std::string_view kind = set_input.get_text("kind");
  if (set_input.has_key("count")) {
    if (set_input.get_number("count") * problem.dimension > max_action_entries)
      throw InputError("count",
                       "times the dimension must be at most " + to_text(max_action_entries));
    problem.actions = ActionList(Matrix(set_input.get_integer("count"), problem.dimension));
  }
  if (kind == "random") {
    Rng rng(Key(static_cast<std::uint64_t>(set_input.get_number("seed")))
                .child(Purpose::generated_means));
    problem.actions.resample_actions(rng);
  } else if (kind == "polytope") {
    problem.region.kind = ActionSetKind::polytope;
    read_polytope(set_input, problem);
  } else {
    problem.region.kind = kind == "fresh"
                              ? ActionSetKind::fresh
                              : (kind == "ball" ? ActionSetKind::ball : ActionSetKind::cube);
  }
}

}  // namespace

GroundTruth read_features(JsonReader input, std::int64_t horizon) {
  GroundTruth truth;
  truth.horizon = static_cast<double>(horizon);
  if (input.has_key("batch")) truth.batch_size = input.get_integer("batch");
  if (input.has_key("delay")) truth.delay = input.get_integer("delay");

  read_theta(input, truth);
  if (input.has_key("actionSet")) {
    if (input.has_key("actions")) throw InputError("actionSet", "cannot be used with `actions`");
    prefix_error_path("actionSet", [&] { read_action_set(input.get_object("actionSet"), truth); });
  } else if (input.has_key("actions")) {
    truth.actions = ActionList(read_action_table(input, "actions", truth.dimension));
  } else {
    throw InputError("actions", "is missing; give it, or `actionSet`");
  }
  return truth;
}

std::vector<Kind> list_action_sets() {
  const Parameter count_parameter = declare_integer(
      "count", "Actions", 20.0, {1, limits::max_arm_count}, {2, 1000},
      "The number of actions. Each is a unit vector in a uniformly random direction.");
  Parameter constraints_parameter =
      declare_table("constraints", "Constraints A", Required{}, entry_range,
                    "One row for each constraint in A a ≤ b.");
  constraints_parameter.max_length = max_constraint_count;
  return {{{.id = "random", .title = "A random list"},
           {count_parameter,
            declare_integer("seed", "List's seed", 1.0, {0, limits::max_seed}, {0, 0},
                            "The seed that generates the list. All runs use the same list.")}},
          {{.id = "fresh", .title = "Fresh each round"}, {count_parameter}},
          {{.id = "ball", .title = "The unit ball"}},
          {{.id = "cube", .title = "The cube"}},
          {{.id = "polytope", .title = "A polytope"},
           {constraints_parameter, declare_list("limits", "Limits b", Required{}, entry_range,
                                                "One upper limit for each constraint.")}}};
}

std::vector<Parameter> make_feature_parameters(std::vector<Kind> action_set_kinds) {
  Parameter theta_parameter =
      declare_list("theta", "θ", Omitted{}, entry_range, "The unknown parameter.");
  theta_parameter.max_length = max_dimension;
  return bandit::append_feedback_parameters(
      {declare_table("actions", "Actions", Omitted{}, entry_range,
                     "One row for each action, with as many entries as θ."),
       {.key = "actionSet",
        .label = "Action set",
        .type = Type::kind,
        .default_value = Omitted{},
        .help = "A generated or continuous set of actions, used instead of a table of actions.",
        .kinds = std::move(action_set_kinds)},
       theta_parameter,
       declare_integer("dimension", "Dimension d", Omitted{}, {1, max_dimension}, {2, 50},
                       "The number of entries of θ. It is needed with a prior, unless a table of "
                       "actions determines it."),
       make_prior_parameter("Used instead of a fixed θ: each run draws its own θ from N(0, vI)."),
       declare_names(
           "The names of the listed actions. An action without a name is shown by its number.")});
}

}  // namespace regretlab::linear
