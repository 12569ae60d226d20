#include "core/families/semibandit/scenario.hpp"

namespace regretlab::semibandit {
namespace {

class MSets final : public ActionSet {
 public:
  MSets(int coordinate_count, int m) : coordinate_count_(coordinate_count), m_(m) {}

  void maximise(VectorView scores, Action& action) override {
    fill_indices(action, m_);
    // A heap of the best m coordinates so far, with the lowest score on top.
    const auto is_better = [scores](int a, int b) { return scores[a] > scores[b]; };
    std::ranges::make_heap(action, is_better);
    for (int coordinate = m_; coordinate < coordinate_count_; ++coordinate) {
      if (!is_better(coordinate, action.front())) continue;
      std::ranges::pop_heap(action, is_better);
      action.back() = coordinate;
      std::ranges::push_heap(action, is_better);
    }
  }

  void maximise_with_random_ties(VectorView scores, Rng& rng, Action& action) override {
    draw_permutation(coordinate_order_, coordinate_count_, rng);
    maximise_relabelled(*this, scores, coordinate_order_, relabelled_scores_, action);
  }

 private:
  int coordinate_count_;
  int m_;
  std::vector<int> coordinate_order_;
  Vector relabelled_scores_;
};

ActionSetSpecification read_m_sets(const JsonReader& input) {
  return {.set_kind = Problem::SetKind::m_sets,
          .make_action_set = [m = input.get_integer("m")](int coordinate_count) {
            if (m > coordinate_count)
              throw InputError(
                  "m", "must be at most the number of coordinates, " + to_text(coordinate_count));
            return make_m_sets(coordinate_count, m);
          }};
}

}  // namespace

std::unique_ptr<ActionSet> make_m_sets(int coordinate_count, int m) {
  return std::make_unique<MSets>(coordinate_count, m);
}

EnvironmentKind declare_m_sets_environment() {
  return make_semibandit_kind(
      {.id = "m-sets",
       .title = "m-sets",
       .summary = "Pick m of the d coordinates, and observe the loss of each."},
      {declare_integer("m", "Set size m", Required{}, {.low = 1, .high = max_coordinate_count},
                       {.low = 1, .high = 10}, "The number of coordinates in each action."),
       declare_names(
           "The names of the coordinates. A coordinate without a name is shown by its number.")},
      read_m_sets);
}

}  // namespace regretlab::semibandit
