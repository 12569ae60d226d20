#include "core/families/semibandit/kernels/perturbed_m_set.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "core/families/semibandit/importance_weighted_learner.hpp"
#include "core/families/semibandit/resampler.hpp"
#include "core/numeric/distributions/perturbation.hpp"

namespace regretlab::semibandit {
namespace {

// On m-sets a coordinate is selected if fewer than m coordinates have a higher score, so a redraw
// needs no oracle. Scores are single-precision, relative to the played coordinate with the largest
// total loss.
class MSetFtplLearner final : public ImportanceWeightedLearner<MSetFtplLearner> {
 public:
  MSetFtplLearner(const Problem& problem, double eta, Perturbation noise, double max_draw_count)
      : ImportanceWeightedLearner(problem, eta),
        noise_(noise),
        resampler_(max_draw_count),
        costs_(problem.coordinate_count, std::numeric_limits<float>::infinity()),
        perturbed_scores_(problem.coordinate_count),
        scores_(problem.coordinate_count) {
    for (int coordinate = 0; coordinate < problem.coordinate_count; ++coordinate)
      costs_[coordinate] = 0;
  }

  void choose(double /*round*/, PolicyRng& rng, Action& action) override {
    operation_count += problem_.coordinate_count;
    perturb_costs(rng.lanes);
    select_top_m(action);
  }

  void learn(const Action& action, VectorView losses, PolicyRng& rng) override {
    const double redraw_count = resampler_.add_loss_estimates(
        action, losses, total_losses_, [&] { perturb_costs(rng.lanes); },
        [this](int coordinate) { return is_in_top_m(coordinate); });
    operation_count += redraw_count * problem_.coordinate_count;
    double reference_loss = 0;
    for (const int coordinate : action)
      reference_loss = std::max(reference_loss, total_losses_[coordinate]);
    for (int coordinate = 0; coordinate < problem_.coordinate_count; ++coordinate)
      costs_[coordinate] = static_cast<float>(eta_ * (total_losses_[coordinate] - reference_loss));
  }

 private:
  void perturb_costs(RngLanes& rng) {
    for (int block_start = 0; block_start < problem_.coordinate_count; block_start += lane_count)
      perturbed_scores_.store(block_start,
                              draw_perturbation(noise_, rng) - costs_.load(block_start));
  }

  bool is_in_top_m(int coordinate) const {
    const Floats score(perturbed_scores_[coordinate]);
    Words higher_counts(0);
    for (int block_start = 0; block_start < problem_.coordinate_count; block_start += lane_count)
      higher_counts -= to_mask(perturbed_scores_.load(block_start) > score);
    return std::cmp_less(xsimd::reduce_add(higher_counts), problem_.m);
  }

  void select_top_m(Action& action) {
    if (problem_.coordinate_count <= 16) {
      action.resize(problem_.coordinate_count + 1);
      int selected_count = 0;
      for (int coordinate = 0; coordinate < problem_.coordinate_count; ++coordinate) {
        action[selected_count] = coordinate;
        selected_count += is_in_top_m(coordinate) ? 1 : 0;
      }
      action.resize(selected_count);
      if (selected_count == problem_.m) return;
    }
    for (int coordinate = 0; coordinate < problem_.coordinate_count; ++coordinate)
      scores_[coordinate] = perturbed_scores_[coordinate];
    problem_.actions->maximise(scores_, action);
  }

  Perturbation noise_;
  GeometricResampler resampler_;
  FloatColumn costs_;
  FloatColumn perturbed_scores_;
  Vector scores_;
};

}  // namespace

std::unique_ptr<Learner> make_m_set_ftpl_learner(const Problem& problem, double eta,
                                                 Perturbation noise, double max_draw_count) {
  return std::make_unique<MSetFtplLearner>(problem, eta, noise, max_draw_count);
}

}  // namespace regretlab::semibandit
