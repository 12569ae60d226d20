#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/catalogue/family.hpp"
#include "core/catalogue/input_error.hpp"
#include "core/catalogue/json_access.hpp"
#include "core/catalogue/policy_descriptor.hpp"

namespace regretlab {

// A policy's memory and per-round cost, in addition to its family's baseline.
struct PolicyCost {
  double bytes = 0;
  double relative_cost = 1;
  bool is_script = false;
  // If true, a stopping rule may end the policy's runs before the horizon.
  bool seeks_best_arm = false;
};

// Default implementations of a policy's optional methods. Policies are in unnamed namespaces, so a
// misspelt method is an unused function, which is a compile error.
struct PolicyDefaults {
  // Replaces each "auto" parameter with a value computed from `ground_truth`. Throws InputError if
  // the policy is incompatible.
  static void resolve(const auto& /*ground_truth*/) {}
  // Returns a kernel-based learner with the same distribution as make()'s; null if no kernel
  // applies.
  static std::nullptr_t accelerate(const auto& /*problem*/) { return nullptr; }
  static PolicyCost estimate_cost(const auto& /*problem*/) { return {}; }
  // Returns only the bounds whose assumptions hold.
  static std::vector<Bound> compute_bounds(const auto& /*ground_truth*/) { return {}; }
  // Explains how a user-specified parameter conflicts with the ground truth; empty if none does.
  static std::string get_warning(const auto& /*ground_truth*/) { return {}; }
};

// A policy's settings. A family's GroundTruth extends its Problem, which is all that a learner may
// access.
template <class P, class GroundTruth, class Learner>
concept PolicyDefinition =
    requires(P policy, const P resolved_policy, const GroundTruth ground_truth,
             const typename GroundTruth::Problem problem) {
      { policy.describe() } -> std::same_as<PolicyDescriptor>;
      { policy.resolve(ground_truth) } -> std::same_as<void>;
      { resolved_policy.make(problem) } -> std::convertible_to<std::unique_ptr<Learner>>;
      { resolved_policy.accelerate(problem) } -> std::convertible_to<std::unique_ptr<Learner>>;
      { resolved_policy.estimate_cost(problem) } -> std::same_as<PolicyCost>;
      { resolved_policy.compute_bounds(ground_truth) } -> std::same_as<std::vector<Bound>>;
      { resolved_policy.get_warning(ground_truth) } -> std::same_as<std::string>;
    };

// One family's policies.
template <class GroundTruth, class Learner>
class PolicyList {
 public:
  using Problem = typename GroundTruth::Problem;

  struct Policy {
    std::function<std::unique_ptr<Learner>(const Problem&)> make_plain;
    std::function<std::unique_ptr<Learner>(const Problem&)> make_accelerated;
    // The scenario adds its own memory to `bytes_per_run`, and sets `make_simulation`.
    Plan plan;

    std::unique_ptr<Learner> make(const Problem& problem) const {
      auto accelerated_learner = make_accelerated(problem);
      return accelerated_learner ? std::move(accelerated_learner) : make_plain(problem);
    }
  };

  struct Registration {
    Kind kind;
    Policy (*read_policy)(const ArgumentReader& arguments, const GroundTruth& ground_truth);
  };

  // The policies under one menu heading.
  struct Group {
    std::string_view heading;
    std::vector<Registration> registrations;
  };

  template <PolicyDefinition<GroundTruth, Learner> P>
  [[clang::minsize]] static Registration make_registration() {
    return {P{}.describe().to_kind(), read_policy<P>};
  }

  PolicyList(std::initializer_list<Group> groups) {
    for (const auto& [heading, registrations] : groups) {
      for (const Registration& registration : registrations)
        registrations_.emplace_back(registration).kind.group = heading;
    }
  }

  std::vector<Kind> get_kinds() const {
    std::vector<Kind> kinds(registrations_.size());
    std::ranges::transform(registrations_, kinds.begin(), &Registration::kind);
    return kinds;
  }

  // Reads a validated policy, whose per-arm lists must have `arm_count` entries. Throws InputError.
  Policy read(const Json& validated_policy, const GroundTruth& ground_truth,
              int arm_count = 0) const {
    const auto get_id = [](const Registration& registration) {
      return registration.kind.metadata.id;
    };
    return std::ranges::find(registrations_, JsonReader(validated_policy).get_text("kind"), get_id)
        ->read_policy(ArgumentReader(validated_policy, arm_count), ground_truth);
  }

 private:
  using LearnerFactory = std::unique_ptr<Learner> (*)(const void* policy, const Problem& problem);

  // All policies share this closure type. A std::function instantiation for each policy would be a
  // third of its compile time.
  static std::function<std::unique_ptr<Learner>(const Problem&)> bind_factory(
      const std::shared_ptr<const void>& policy, LearnerFactory factory) {
    return [policy, factory](const Problem& problem) { return factory(policy.get(), problem); };
  }

  template <class P>
  static std::unique_ptr<Learner> make_plain(const void* policy, const Problem& problem) {
    return static_cast<const P*>(policy)->make(problem);
  }

  template <class P>
  static std::unique_ptr<Learner> make_accelerated(const void* policy, const Problem& problem) {
    return static_cast<const P*>(policy)->accelerate(problem);
  }

  template <class P>
  [[clang::minsize]] static Policy read_policy(const ArgumentReader& arguments,
                                               const GroundTruth& ground_truth) {
    const auto policy = std::make_shared<P>();
    const PolicyDescriptor descriptor = policy->describe();
    descriptor.read_arguments(arguments);
    policy->resolve(ground_truth);
    const auto [bytes, relative_cost, is_script, seeks_best_arm] =
        policy->estimate_cost(ground_truth);
    return {bind_factory(policy, make_plain<P>),
            bind_factory(policy, make_accelerated<P>),
            {.bytes_per_run = bytes,
             .bounds = policy->compute_bounds(ground_truth),
             .relative_cost = relative_cost,
             .is_script = is_script,
             .seeks_best_arm = seeks_best_arm,
             .diagnostics = descriptor.get_diagnostics(policy->get_warning(ground_truth))}};
  }

  std::vector<Registration> registrations_;
};

// An entry in a family's lists: calls declare_NAME_policy() or declare_NAME_environment(), which
// that entry's source file defines.
#define POLICY(name)                             \
  [] {                                           \
    extern PolicyKind declare_##name##_policy(); \
    return declare_##name##_policy();            \
  }()
#define ENVIRONMENT(name)                                  \
  [] {                                                     \
    extern EnvironmentKind declare_##name##_environment(); \
    return declare_##name##_environment();                 \
  }()

}  // namespace regretlab
