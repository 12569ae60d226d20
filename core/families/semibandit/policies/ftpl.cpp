#include "core/families/semibandit/importance_weighted_learner.hpp"
#include "core/families/semibandit/kernels/perturbed_m_set.hpp"
#include "core/families/semibandit/policy.hpp"
#include "core/families/semibandit/resampler.hpp"
#include "core/numeric/distributions/perturbation.hpp"

namespace regretlab::semibandit {
namespace {

// Follow the perturbed leader, with one oracle call per draw.
class FtplLearner final : public ImportanceWeightedLearner<FtplLearner> {
 public:
  FtplLearner(const Problem& problem, double eta, Perturbation noise, double max_draw_count)
      : ImportanceWeightedLearner(problem, eta),
        noise_(noise),
        resampler_(max_draw_count),
        perturbations_(problem.coordinate_count),
        scores_(problem.coordinate_count),
        selection_stamps_(problem.coordinate_count) {}

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    operation_count += problem_.coordinate_count;
    for (int block_start = 0; block_start < problem_.coordinate_count; block_start += lane_count)
      perturbations_.store(block_start, draw_perturbation(noise_, rng.lanes));
    for (int coordinate = 0; coordinate < problem_.coordinate_count; ++coordinate)
      scores_[coordinate] = perturbations_[coordinate] - eta_ * total_losses_[coordinate];
    problem_.actions->maximise(scores_, action);
  }

  void learn(const Action& action, VectorView losses, PolicyRng& rng) override {
    const auto redraw_action = [&] {
      choose(0, rng, redrawn_action_);
      for (const int coordinate : redrawn_action_) selection_stamps_[coordinate] = operation_count;
    };
    resampler_.add_loss_estimates(
        action, losses, total_losses_, redraw_action,
        [this](int coordinate) { return selection_stamps_[coordinate] == operation_count; });
  }

 private:
  Perturbation noise_;
  GeometricResampler resampler_;
  FloatColumn perturbations_;
  Vector scores_;
  // The value of `operation_count` at the latest redraw that selected each coordinate.
  Vector selection_stamps_;
  Action redrawn_action_;
};

struct Ftpl : LearningRateSettings {
  Perturbation noise;
  Auto max_draw_count;

  PolicyDescriptor describe() {
    PolicyDescriptor descriptor = describe_as(
        {.id = "ftpl",
         .title = "Follow the perturbed leader",
         .summary = "Calls the oracle on noisy estimated losses, and estimates each coordinate's "
                    "selection probability by geometric resampling.",
         .source = "Neu and Bartók (2016)",
         .formulas = {{.tex = R"(\operatorname{argmax}_a\ \langle a, \xi - \eta \hat L \rangle)"}}},
        "√(2(1 + ln d) / ((1 + e²) dn))");
    Parameter noise_parameter =
        declare_choice("noise", "Noise ξ", {perturbation_names.begin(), perturbation_names.end()},
                       "The distribution of each coordinate's noise. The default rate and the "
                       "bound assume Laplace noise.");
    noise_parameter.default_value = std::string_view("laplace");
    descriptor.fields.push_back(bind_field(noise, noise_parameter));
    descriptor.fields.push_back(
        bind_field(max_draw_count,
                   declare_integer(
                       "cap", "Resampling cap", Automatic{"1/(mη)"}, {1, 1e6}, {1, 1000},
                       "The upper limit on the estimate of an inverse probability. A low cap saves "
                       "redraws, but underestimates the losses of rarely selected coordinates.")));
    return descriptor;
  }

  void resolve(const Problem& problem) {
    eta.set_default(compute_laplace_rate(problem.coordinate_count, problem.horizon));
    max_draw_count.set_default(compute_resampling_limit(problem.m, eta));
    const bool has_proven_bound = noise == Perturbation::laplace && !max_draw_count.is_specified();
    regret_bound = has_proven_bound
                       ? compute_laplace_bound(problem.m, problem.coordinate_count, problem.horizon)
                       : 0;
  }

  static PolicyCost estimate_cost(const Problem& problem) {
    return {.relative_cost = std::max(1.0, problem.coordinate_count / 10.0)};
  }

  std::unique_ptr<Learner> accelerate(const Problem& problem) const {
    return problem.set_kind == Problem::SetKind::m_sets
               ? make_m_set_ftpl_learner(problem, eta, noise, max_draw_count)
               : nullptr;
  }

  std::unique_ptr<Learner> make(const Problem& problem) const {
    return std::make_unique<FtplLearner>(problem, eta, noise, max_draw_count);
  }
};

}  // namespace

PolicyKind declare_ftpl_policy() { return Policies::make_registration<Ftpl>(); }

}  // namespace regretlab::semibandit
