#pragma once

// The interfaces that a problem family implements for the experiment runner.
#include <algorithm>
#include <any>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/catalogue/auto.hpp"
#include "core/catalogue/follower.hpp"
#include "core/catalogue/goal.hpp"
#include "core/catalogue/input_error.hpp"
#include "core/catalogue/json.hpp"
#include "core/catalogue/measure.hpp"
#include "core/catalogue/parameter.hpp"
#include "core/catalogue/properties.hpp"
#include "core/numeric/random/rng.hpp"

namespace regretlab {

// A run batch: several independent runs of one policy, simulated in lockstep. This amortises
// virtual calls and terms such as ln t, and lets the processor overlap the runs. A run's results
// depend only on its key, never on its batch.
class Simulation {
 public:
  virtual ~Simulation() = default;

  // Starts one run for each key, before round 1.
  virtual void start(std::span<const Key> run_keys) = 0;

  // Plays rounds `first_round` to `last_round`, inclusive, of every run.
  virtual void play(std::int64_t first_round, std::int64_t last_round) = 0;

  // For a round, or the set-up before round 1, that can take longer than a time slice: performs one
  // increment of that work and returns true if none remains. play() completes any remaining work,
  // with the same result.
  virtual bool run_partial_step() { return true; }

  // Returns each run's current total of `measure`, which must be one of the scenario's measures.
  virtual std::span<const double> get_totals(Measure measure) const = 0;

  // True if every run has ended before the horizon. Further rounds then take no time.
  virtual bool has_ended() const { return false; }

  // Valid only if Scenario::get_counted_arm_count() is positive. Call enable_play_counts() before
  // start(); get_play_counts(arm) then returns how often each run has played `arm`.
  virtual void enable_play_counts() {}
  virtual std::span<const double> get_play_counts(int /*arm*/) const { return {}; }

  // Call before start() if watch_round() will be used, so that the run can retain history.
  virtual void enable_watching() {}

  // Plays `round` exactly as play() would, and writes the first run's `frame`. run_partial_step()
  // must not have been called for that round.
  virtual void watch_round(std::int64_t round, Json& frame) = 0;

  virtual std::unique_ptr<Simulation> clone() const = 0;
};

// A theoretical bound, drawn over the regret curves. Return one only if its assumptions hold.
struct Bound {
  enum class Side : std::uint8_t {
    upper,
    exact,
    asymptotic,  // A lower bound on the rate of growth.
    lower,
    minimax,  // A lower bound for the worst instance, so it is drawn only across a sweep.
  };
  using SideName = Choice<"upper", "exact", "asymptotic", "lower", "minimax">;

  std::string_view label;   // Short, and distinct among a policy's bounds.
  std::string assumptions;  // Complete sentences.
  Side side = Side::upper;
  std::function<double(double round)> evaluate;
  std::optional<double> constant;  // The C of a bound of the form C ln t.
  // True if the bound holds against the best fixed arm for any losses.
  bool is_adversarial = false;
  Measure measure = Measure::regret;
};

// One policy on one scenario, validated and ready to simulate.
struct Plan {
  double bytes_per_run;
  std::function<std::unique_ptr<Simulation>()> make_simulation;
  std::vector<Bound> bounds;
  // Cost of one round as a multiple of Scenario::get_relative_cost(); above 1 for slower policies.
  double relative_cost = 1;
  // True for custom code, whose rounds may take any time and may throw ScriptError.
  bool is_script = false;
  bool seeks_best_arm = false;
  // If the simulation skips ahead: the approximate cost of a run, in ordinary rounds.
  std::optional<double> skip_ahead_cost;
  PolicyDiagnostics diagnostics;
  // Creates the policy's Follower for one run. Empty, or returns null, if the policy has none.
  std::function<std::unique_ptr<Follower>(Key run_key)> make_follower;

  // The number of runs whose state fits in one core's cache. Custom code uses batches of one run,
  // so that an error identifies its run.
  std::int64_t get_run_batch_size() const {
    return is_script ? 1 : static_cast<std::int64_t>(std::clamp(256e3 / bytes_per_run, 1.0, 64.0));
  }
};

struct Family;

// An environment with its parameters and horizon.
class Scenario {
 public:
  virtual ~Scenario() = default;

  // Called first, for a goal other than regret. Throws InputError if the scenario has no fixed best
  // arm to identify.
  virtual void set_goal(const Goal& /*goal*/) {
    throw InputError(
        "kind",
        "asks for the best arm, which needs a list of arms whose means stay fixed, such "
        "as `bernoulli` or `gaussian` ones with no `change`");
  }

  // Returns at least one measure. The first is the primary measure, which need not be regret: it is
  // recorded at every level of detail, stored for single runs, and charted by default.
  virtual std::vector<ScenarioMeasure> get_measures() const = 0;
  Measure get_primary_measure() const { return get_measures().front().measure; }

  // The unit of the horizon, such as "round".
  virtual std::string_view get_horizon_unit() const { return "round"; }

  // Approximate cost of one round, relative to a finite-armed round (cost 1). Affects only
  // scheduling.
  virtual double get_relative_cost() const = 0;

  // serialise() of a ScenarioProperties, or of the family's extension of it.
  virtual Json get_properties() const = 0;

  // The bounds that hold for all policies.
  virtual std::vector<Bound> compute_bounds() const { return {}; }

  // Approximate stopping time of a best-arm identification policy. Used only for the page's run
  // time estimate.
  virtual std::optional<double> estimate_stopping_time() const { return std::nullopt; }

  // The number of arms, starting at arm 0, whose play counts can be recorded.
  virtual int get_counted_arm_count() const { return 0; }

  // `policy` is a validated policy object of `family`. Throws InputError if it is incompatible with
  // the scenario.
  virtual Plan make_plan(const Family& family, const Json& policy) const = 0;
};

struct EnvironmentKind {
  Kind kind;
  Traits traits;
  // The families whose policies run on this environment. If two define the same kind, the earlier
  // one takes precedence.
  std::vector<std::string_view> families;
  std::function<std::unique_ptr<Scenario>(const Json& validated_environment, std::int64_t horizon)>
      make_scenario;
};

// Sets the menu group of each of `environments` to `heading`, and appends them to
// `preceding_environments`.
inline std::vector<EnvironmentKind> append_group(
    std::string_view heading, std::vector<EnvironmentKind> environments,
    std::vector<EnvironmentKind> preceding_environments = {}) {
  for (EnvironmentKind& environment : environments)
    preceding_environments.emplace_back(std::move(environment)).kind.group = heading;
  return preceding_environments;
}

// A TeX symbol used in a family's formulas, and its meaning.
struct FormulaSymbol {
  std::string_view tex;
  std::string_view meaning;
};

struct Family {
  std::string_view name;
  std::vector<EnvironmentKind> environments;
  std::vector<Kind> policies;
  // Pointer to the family's PolicyList, if scenarios outside its directory run its policies.
  std::any policy_list;
  // The menu heading for this family's policies on another family's environments.
  std::string_view cross_family_group;
  // Time for one unit of relative cost on one core, measured on the family's starter experiments.
  // Used for the page's run time estimate.
  double nanoseconds_per_cost_unit = 90;
  std::vector<FormulaSymbol> symbols;
  // The describe_type() instantiation for each of the family's frame types.
  std::vector<void (*)(Json&)> frame_describers;
  // The describe_type() instantiation for the family's scenario properties.
  void (*describe_properties)(Json&) = describe_type<ScenarioProperties>;
};

}  // namespace regretlab
