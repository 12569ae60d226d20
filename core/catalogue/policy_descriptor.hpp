#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "core/catalogue/argument_reader.hpp"
#include "core/catalogue/auto.hpp"
#include "core/catalogue/declare.hpp"
#include "core/catalogue/parameter.hpp"

namespace regretlab {

// A parameter declaration bound to the policy member that receives its value.
struct Field {
  Parameter parameter;
  void* member;
  void (*read_member)(const ArgumentReader& arguments, const Parameter& declaration, void* member);
  const Auto* auto_member = nullptr;
};

template <class Value>
Field bind_field(Value& member, const Parameter& parameter) {
  Field binding{parameter, &member,
                [](const ArgumentReader& arguments, const Parameter& declaration, void* target) {
                  arguments.read_value(declaration, *static_cast<Value*>(target));
                }};
  if constexpr (std::derived_from<Value, Auto>) binding.auto_member = &member;
  return binding;
}

// The result of a policy's describe(). It points to the policy's members, so it must not outlive
// the policy.
struct PolicyDescriptor {
  KindMetadata metadata;
  std::vector<Field> fields;

  Kind to_kind() const;
  void read_arguments(const ArgumentReader& arguments) const;
  // Call after the policy's resolve().
  PolicyDiagnostics get_diagnostics(std::string warning) const;
};

// Declares the "ties" parameter of every policy that takes an argmax. Its target type is Ties.
Parameter make_ties_parameter();

}  // namespace regretlab
