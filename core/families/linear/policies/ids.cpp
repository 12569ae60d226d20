#include <algorithm>
#include <limits>
#include <memory>
#include <utility>

#include "core/families/linear/frame.hpp"
#include "core/families/linear/list_learner.hpp"
#include "core/families/linear/models.hpp"
#include "core/numeric/optimisation/information_ratio.hpp"
#include "core/numeric/simd/lanes.hpp"
#include "core/numeric/util/clone_ptr.hpp"

namespace regretlab::linear {
namespace {

// Mixes the two listed actions with the least information ratio, as estimated from draws of theta.
// Russo and Van Roy's (2018) algorithm 6. A draw of theta is estimate + deviation S z, where
// S S' = V^-1, so that action a's mean is centre(a) + <loading(a), z>.
class InformationDirectedLearner final : public ListLearner {
 public:
  InformationDirectedLearner(const Problem& problem, PosteriorModel model, int sample_count)
      : regression_(std::move(model.regression)),
        deviation_(model.deviation),
        ties_(model.ties),
        normals_(sample_count, problem.dimension),
        loadings_(problem.dimension, problem.actions.size()),
        normal_sums_(loadings_),
        normal_total_(problem.dimension),
        scores_(sample_count + 1),
        best_scores_(scores_),
        best_arms_(scores_),
        centres_(problem.actions.size()),
        best_counts_(centres_),
        means_(centres_),
        conditional_means_(centres_),
        regrets_(centres_),
        information_gains_(centres_) {}

  int choose(double /*round*/, const ActionList& actions, PolicyRng& rng) override {
    actions.compute_scores(regression_->estimate, centres_);
    for (int arm = 0; arm < actions.size(); ++arm)
      multiply_transposed(regression_->precision.root(), actions[arm], loadings_.column(arm));
    scale_vector(loadings_.entries(), deviation_);
    draw_normals(rng);
    find_best_arms();
    compute_regrets_and_gains();
    mixture_ = minimise_information_ratio(regrets_, information_gains_, ties_, rng);
    return mixture_.draw_action(rng);
  }

  void learn(const ActionList& actions, int arm, double reward) override {
    learn_from_action(actions[arm], reward);
  }
  void learn_from_action(VectorView action, double reward) override {
    regression_->add_observation(action, reward);
  }

  void describe(const RoundSnapshot& snapshot, Json& frame) const override {
    write_frame(snapshot,
                {.rule = SelectionRule::information,
                 .regression = *regression_,
                 .width_scale = deviation_,
                 .deviation = deviation_,
                 .regrets = regrets_,
                 .information_gains = information_gains_,
                 .mixture = mixture_},
                frame);
  }

  std::unique_ptr<Learner> clone() const override {
    return std::make_unique<InformationDirectedLearner>(*this);
  }

 private:
  void draw_normals(PolicyRng& rng) {
    const std::span<double> entries = normals_.entries();
    const std::size_t remainder_count = entries.size() % 8;
    rng.lanes.fill_normals(entries.subspan(remainder_count));
    for (double& normal : entries.first(remainder_count)) normal = rng.normal();
  }

  // Finds the best action under each sample, two samples per SIMD vector.
  void find_best_arms() {
    const int sample_count = normals_.rows();
    std::ranges::fill(best_scores_, -std::numeric_limits<double>::infinity());
    double* const scores = scores_.data();
    double* const best_scores = best_scores_.data();
    double* const best_arms = best_arms_.data();
    for (int arm = 0; arm < loadings_.cols(); ++arm) {
      multiply(normals_, loadings_.column(arm), std::span(scores, sample_count));
      const Doubles centre(centres_[arm]);
      const Doubles arm_index(static_cast<double>(arm));
      for (int sample_index = 0; sample_index < sample_count; sample_index += 2) {
        const Doubles score = centre + Doubles::load_unaligned(scores + sample_index);
        const Doubles best_score = Doubles::load_unaligned(best_scores + sample_index);
        const auto is_higher = score > best_score;
        xsimd::select(is_higher, score, best_score).store_unaligned(best_scores + sample_index);
        xsimd::select(is_higher, arm_index, Doubles::load_unaligned(best_arms + sample_index))
            .store_unaligned(best_arms + sample_index);
      }
    }
  }

  // Writes each action's mean, averaged over `sample_count` samples whose z vectors sum to
  // `normal_sum`.
  void compute_average_means(VectorView normal_sum, double sample_count, Vector& out) const {
    multiply_transposed(loadings_, normal_sum, out);
    scale_vector(out, 1 / sample_count);
    add_scaled(out, 1, centres_);
  }

  void compute_regrets_and_gains() {
    const int sample_count = normals_.rows();
    for (Vector* accumulator : {&best_counts_, &normal_total_, &regrets_, &information_gains_})
      std::ranges::fill(*accumulator, 0);
    std::ranges::fill(normal_sums_.entries(), 0);
    for (int sample_index = 0; sample_index < sample_count; ++sample_index) {
      const auto best_arm = static_cast<int>(best_arms_[sample_index]);
      best_counts_[best_arm] += 1;
      for (int i = 0; i < normal_sums_.rows(); ++i)
        normal_sums_(i, best_arm) += normals_(sample_index, i);
    }
    for (int best_arm = 0; best_arm < normal_sums_.cols(); ++best_arm)
      add_scaled(normal_total_, 1, normal_sums_.column(best_arm));
    compute_average_means(normal_total_, sample_count, means_);
    for (int best_arm = 0; best_arm < normal_sums_.cols(); ++best_arm) {
      if (best_counts_[best_arm] == 0) continue;
      compute_average_means(normal_sums_.column(best_arm), best_counts_[best_arm],
                            conditional_means_);
      const double probability = best_counts_[best_arm] / sample_count;
      for (int arm = 0; arm < normal_sums_.cols(); ++arm) {
        regrets_[arm] +=
            probability * std::max(0.0, conditional_means_[best_arm] - conditional_means_[arm]);
        information_gains_[arm] += probability * (conditional_means_[arm] - means_[arm]) *
                                   (conditional_means_[arm] - means_[arm]);
      }
    }
  }

  ClonePtr<Regression> regression_;
  double deviation_;
  Ties ties_;
  Matrix normals_;  // One row per sample.
  Matrix loadings_;
  Matrix normal_sums_;  // Column a sums the z of the samples in which action a is the best.
  Vector normal_total_;
  // One entry per sample, plus one of SIMD padding.
  Vector scores_;
  Vector best_scores_;
  Vector best_arms_;
  // One entry per action.
  Vector centres_;
  Vector best_counts_;
  Vector means_;
  Vector conditional_means_;
  Vector regrets_;
  Vector information_gains_;
  ActionMixture mixture_{};
};

struct LinearIds final : RidgeSettings {
  static constexpr int max_action_count = 1000;
  static constexpr double max_product_count = 2e7;

  double sample_count;

  PolicyDescriptor describe() {
    return {
        {.id = "ids",
         .title = "Linear IDS",
         .summary = "Information-directed sampling: randomises between two actions to minimise the "
                    "squared regret Δ per unit of information v about the best action A*.",
         .source = "Russo and Van Roy (2018)",
         .formulas =
             {{R"(\operatorname{argmin}_P\ \frac{(\sum_a P_a \Delta_a)^2}{\sum_a P_a v_a})"},
              {R"(v_a = \mathrm{Var}\ \mathbb{E}[\langle a, \theta \rangle \mid A^*])"}}},
        {bind_field(sample_count,
                    declare_integer(
                        "draws", "Draws of θ", 200.0, {10, 1e4}, {10, 2000},
                        "Each round estimates Δ and v from this many posterior samples of θ.")),
         make_lambda_field(), make_noise_field(), bind_field(ties, make_ties_parameter())}};
  }

  void resolve(const GroundTruth& truth) {
    if (truth.actions.size() == 0 || truth.actions.size() > max_action_count)
      throw InputError("kind", "`ids` weighs pairs of actions, so it needs a list of at most " +
                                   to_text(max_action_count) + ", fixed or fresh each round");
    if (sample_count * truth.actions.size() * truth.dimension > max_product_count)
      throw InputError("draws", "times the actions and the dimension must be at most " +
                                    to_text(max_product_count));
    RidgeSettings::resolve(truth);
  }

  PolicyCost estimate_cost(const Problem& problem) const {
    return {.bytes = 8 * (sample_count + 2 * problem.actions.size()) * (problem.dimension + 3),
            .relative_cost =
                sample_count / (problem.get_action_set_kind() == ActionSetKind::fresh ? 40 : 8)};
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<InformationDirectedLearner>(problem, make_model(problem),
                                                        static_cast<int>(sample_count));
  }
};

}  // namespace

PolicyKind declare_ids_policy() { return Policies::make_registration<LinearIds>(); }

}  // namespace regretlab::linear
