#pragma once

// The optional members of a learner. A learner declares those that it has, for example:
//   static constexpr std::array abilities{Ability::round_term, Ability::preparation};
#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "core/bandit/learners/active_arm_set.hpp"
#include "core/bandit/model/ftrl_state.hpp"
#include "core/catalogue/follower.hpp"
#include "core/numeric/random/rng_lanes.hpp"

namespace regretlab::bandit {

enum class Ability : std::uint8_t {
  round_term,       // HasRoundTerm
  preparation,      // HasPrepareStep
  shared_setup,     // HasPartialStep
  loss_estimation,  // EstimatesLosses
  elimination,      // EliminatesArms
  recommendation,   // RecommendsArm
  stopping,         // HasStoppingRule
  decision_test,    // HasFollower
};

// compute_round_term(round) is called once per run batch, and its result is passed to choose()
// instead of the round.
template <class T>
concept HasRoundTerm = requires(const T learner) { learner.compute_round_term(1.0); };

// prepare(round_term) is called before each choice, until it returns true.
template <class T>
concept HasPrepareStep = requires(T learner) {
  { learner.prepare(1.0) } -> std::same_as<bool>;
};

// run_partial_step() does part of a long set-up that all runs share, and returns true if none
// remains.
template <class T>
concept HasPartialStep = requires(const T learner) {
  { learner.run_partial_step() } -> std::same_as<bool>;
};

template <class T>
concept EstimatesLosses = requires(T learner, std::span<const double> losses) {
  { std::as_const(learner).get_ftrl_state() } -> std::same_as<FtrlState>;
  learner.observe(losses);
};

template <class T>
concept EliminatesArms = requires(const T learner) {
  { learner.get_active_arms() } -> std::same_as<const ActiveArmSet&>;
};

template <class T>
concept RecommendsArm = requires(const T learner, Rng& rng) {
  { learner.recommend(rng) } -> std::same_as<int>;
};

// has_stopped(round) is called after that round's rewards. If true, the only active arm is the
// recommendation.
template <class T>
concept HasStoppingRule = EliminatesArms<T> && requires(T learner, PolicyRng& rng) {
  { learner.has_stopped(1.0, rng) } -> std::same_as<bool>;
};

// create_follower() gives the distribution of the learner's choices, for testing custom code.
template <class T>
concept HasFollower = requires(const T learner) {
  { learner.create_follower() } -> std::same_as<std::unique_ptr<Follower>>;
};

template <class T>
constexpr bool declares_ability(Ability ability) {
  if constexpr (requires { T::abilities; })
    return std::ranges::find(T::abilities, ability) != T::abilities.end();
  return false;
}

// A declared ability must satisfy its concept. An undeclared one must have no member of its name,
// whatever that member's signature.
template <class T>
consteval bool check_abilities() {
  constexpr auto is_consistent = [](Ability ability, bool satisfies_concept, bool has_member) {
    return declares_ability<T>(ability) ? satisfies_concept : !satisfies_concept && !has_member;
  };
  static_assert(is_consistent(
                    Ability::round_term, HasRoundTerm<T>, requires { &T::compute_round_term; }),
                "Ability::round_term must be declared if and only if there is "
                "compute_round_term(), as HasRoundTerm specifies");
  static_assert(is_consistent(
                    Ability::preparation, HasPrepareStep<T>, requires { &T::prepare; }),
                "Ability::preparation must be declared if and only if there is prepare(), as "
                "HasPrepareStep specifies");
  static_assert(
      is_consistent(
          Ability::shared_setup, HasPartialStep<T>, requires { &T::run_partial_step; }),
      "Ability::shared_setup must be declared if and only if there is run_partial_step(), as "
      "HasPartialStep specifies");
  static_assert(
      is_consistent(
          Ability::loss_estimation, EstimatesLosses<T>,
          requires { &T::get_ftrl_state; } || requires { &T::observe; }),
      "Ability::loss_estimation must be declared if and only if there is get_ftrl_state() "
      "or observe(), as EstimatesLosses specifies");
  static_assert(
      is_consistent(
          Ability::elimination, EliminatesArms<T>, requires { &T::get_active_arms; }),
      "Ability::elimination must be declared if and only if there is get_active_arms(), as "
      "EliminatesArms specifies");
  static_assert(is_consistent(
                    Ability::recommendation, RecommendsArm<T>, requires { &T::recommend; }),
                "Ability::recommendation must be declared if and only if there is recommend(), as "
                "RecommendsArm specifies");
  static_assert(is_consistent(
                    Ability::stopping, HasStoppingRule<T>, requires { &T::has_stopped; }),
                "Ability::stopping must be declared if and only if there is has_stopped(), as "
                "HasStoppingRule specifies");
  static_assert(is_consistent(
                    Ability::decision_test, HasFollower<T>, requires { &T::create_follower; }),
                "Ability::decision_test must be declared if and only if there is "
                "create_follower(), as HasFollower specifies");
  return true;
}

}  // namespace regretlab::bandit
