#include <nlohmann/json.hpp>

#include "core/bandit/model/problem.hpp"
#include "core/catalogue/arm_column.hpp"
#include "core/families/contextual/scenario.hpp"

namespace regretlab::contextual {
namespace {

constexpr int max_label_count = 1000;
constexpr int max_feature_count = 1000;

Matrix read_table(const JsonReader& input) {
  if (input.has_key("table") == input.has_key("synthetic"))
    throw InputError("table", "or `synthetic` must be given, but not both");
  if (input.has_key("table")) return input.get_table("table");
  const JsonReader generator_settings = input.get_object("synthetic");
  return generate_clusters(
      generator_settings.get_integer("rows"), generator_settings.get_integer("labels"),
      generator_settings.get_number("spread"), Rng(Key(1).child(Purpose::generated_means)));
}

std::unique_ptr<Scenario> make_labelled_scenario(const Json& environment, std::int64_t horizon) {
  const JsonReader input(environment);
  Matrix table = read_table(input);
  const int feature_count = table.cols() - 1;
  if (feature_count < 1 || feature_count > max_feature_count) {
    throw InputError("table[0]",
                     "must hold a label and from 1 to " + to_text(max_feature_count) + " features");
  }
  if (table.rows() < horizon) {
    throw make_too_few_rows_error(input.has_key("table") ? "table" : "synthetic.rows", table.rows(),
                                  static_cast<double>(horizon));
  }
  if (input.has_key("features") && std::ssize(environment["features"]) != feature_count)
    throw InputError("features", "must have one name for each of the " + to_text(feature_count));
  const Vector label_counts = count_rows_per_arm(environment, table, max_label_count);
  GroundTruth truth{};
  truth.most_frequent_label =
      static_cast<int>(std::ranges::max_element(label_counts) - label_counts.begin());
  const auto examples = std::make_shared<const Examples>(
      std::move(table), input.get_flag("standardise"), input.get_flag("intercept"));
  truth.arm_count = static_cast<int>(label_counts.size());
  truth.dimension = examples->get_dimension();
  truth.horizon = static_cast<double>(horizon);
  return create_scenario(truth, examples);
}

}  // namespace

EnvironmentKind declare_labelled_environment() {
  std::vector<Parameter> parameters = make_arm_column_parameters(
      "Labelled rows", Omitted{},
      "Each row holds the label (an arm number, starting at 1), followed by the features.");
  parameters.push_back({.key = "features",
                        .label = "Feature names",
                        .type = Type::texts,
                        .default_value = Omitted{},
                        .help = "One name for each feature."});
  parameters.push_back(
      {.key = "synthetic",
       .label = "Synthetic data",
       .type = Type::object,
       .default_value = Omitted{},
       .help = "Generates data instead of a table: two features, with one normally distributed "
               "cluster per label. The "
               "centres are evenly spaced on the unit circle.",
       .fields = {declare_integer("rows", "Rows", 2000.0, {100, 1e5}, {100, 1e4},
                                  "The number of rows to generate. Labels are assigned in "
                                  "rotation, and all runs use the same rows."),
                  declare_integer("labels", "Labels", 3.0, {2, 100}, {2, 10},
                                  "The number of labels, which is the number of arms."),
                  declare_number("spread", "Spread", 0.5, {0, 100}, {0, 2},
                                 "The standard deviation of each feature about its centre.")}});
  parameters.push_back(
      declare_flag("standardise", "Standardise", true,
                   "Rescales each feature to mean 0 and variance 1 over all the rows."));
  parameters.push_back(declare_flag("intercept", "Intercept", true,
                                    "Appends a constant feature of 1 to each context."));
  return {.kind = {{.id = "contextual",
                    .title = "Contextual",
                    .summary = "Each round shows one row's features. The arm that matches "
                               "the row's label gives reward 1, and the others give 0. Each run "
                               "shuffles the rows."},
                   parameters},
          .traits = {bandit::bounded},
          .families = {"contextual", "finite"},
          .make_scenario = make_labelled_scenario};
}

}  // namespace regretlab::contextual
