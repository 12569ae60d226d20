#include <nlohmann/json.hpp>

#include "core/families/control/scenario.hpp"
#include "core/numeric/linalg/factorise.hpp"

namespace regretlab::control {
namespace {

void validate_shape(const char* key, const Matrix& matrix, int row_count, int column_count) {
  if (matrix.rows() == row_count && matrix.cols() == column_count) return;
  throw InputError(key, "must be " + to_text(row_count) + " by " + to_text(column_count) +
                            ", not " + to_text(matrix.rows()) + " by " + to_text(matrix.cols()));
}

Matrix read_cost_matrix(JsonReader input, const char* key, int dimension) {
  if (!input.has_key(key)) return Matrix::identity(dimension);
  Matrix cost_matrix = input.get_table(key);
  validate_shape(key, cost_matrix, dimension, dimension);
  if (!std::ranges::equal(cost_matrix.entries(), cost_matrix.transposed().entries()) ||
      !compute_inverse_root(cost_matrix))
    throw InputError(key, "must be symmetric and positive definite");
  return cost_matrix;
}

std::unique_ptr<Scenario> make_control_scenario(const Json& environment, std::int64_t /*horizon*/) {
  const JsonReader input(environment);
  const Matrix f = input.get_table("F");
  const Matrix g = input.get_table("G");
  const int state_dimension = f.rows();
  validate_shape("F", f, state_dimension, state_dimension);
  validate_shape("G", g, state_dimension, g.cols());
  Matrix system(state_dimension, state_dimension + g.cols());
  add_scaled(system.entries().first(f.entries().size()), 1, f.entries());
  add_scaled(system.entries().last(g.entries().size()), 1, g.entries());

  Matrix q = read_cost_matrix(input, "Q", state_dimension);
  RiccatiSolver solver(std::move(q), read_cost_matrix(input, "R", g.cols()));
  if (!solver.solve_equation(system, RiccatiSolver::true_system_limits)) {
    throw InputError("G",
                     "cannot stabilise `F`: some mode of the state does not decay, and "
                     "the control affects it too weakly or not at all");
  }
  const double variance = input.get_number("variance");
  double trace = 0;
  for (int i = 0; i < state_dimension; ++i) trace += solver.p()(i, i);
  return create_scenario(
      GroundTruth{{solver.q(), solver.r(), variance}, system, solver.gain(), variance * trace});
}

Parameter make_matrix_parameter(std::string_view key, std::string_view label,
                                DefaultValue default_value, std::string_view help) {
  Parameter parameter = declare_table(key, label, default_value, {-1e4, 1e4}, help);
  parameter.max_length = RiccatiSolver::max_dimension;
  return parameter;
}

}  // namespace

EnvironmentKind declare_linear_quadratic_environment() {
  return {.kind = {{.id = "linear-quadratic",
                    .title = "Linear-quadratic control",
                    .summary = "The state x moves to Fx + Gu plus noise, with F and G unknown. "
                               "The policy chooses the control u to keep both x and u small."},
                   {make_matrix_parameter(
                        "F", "Dynamics F", Required{},
                        "A square matrix that gives how the state evolves without control."),
                    make_matrix_parameter("G", "Control G", Required{},
                                          "One row for each coordinate of the state x, and one "
                                          "column for each coordinate of the control u."),
                    make_matrix_parameter(
                        "Q", "State cost Q", Omitted{},
                        "A round costs x'Qx + u'Ru. The default is the identity matrix."),
                    make_matrix_parameter("R", "Control cost R", Omitted{},
                                          "The default is the identity matrix."),
                    declare_number("variance", "Noise variance σ²", 1.0, {1e-12, 1e12}, {0.01, 100},
                                   "The variance of the noise on each coordinate of x.")}},
          .families = {"control"},
          .make_scenario = make_control_scenario};
}

}  // namespace regretlab::control
