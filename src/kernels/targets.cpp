#include "kernels/targets.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <cctype>

#include "kmeans/error.hpp"
#include "kmeans/runtime.hpp"

namespace kmeans {
namespace {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string name_of(std::int64_t target) {
  if (target == HWY_AVX3_DL) return "avx512vnni";
  if (target == HWY_AVX3) return "avx512";
  if (target == HWY_EMU128) return "scalar";
  return lower_case(hwy::TargetName(target));
}

/// Highway gives each target a bit, the best the lowest.
std::vector<std::string> names_of(std::int64_t targets) {
  std::vector<std::string> names;
  for (; targets != 0; targets &= targets - 1) names.push_back(name_of(targets & -targets));
  return names;
}

/// Asked before the first limit is set, since a limit hides targets.
std::int64_t runnable_targets() {
  static const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return targets;
}

}  // namespace

std::vector<std::string> built_simd() { return names_of(HWY_TARGETS); }
std::vector<std::string> supported_simd() { return names_of(runnable_targets()); }
std::string chosen_simd() { return names_of(hwy::SupportedTargets() & HWY_TARGETS).front(); }

void limit_simd(std::string_view name) {
  runnable_targets();
  std::string choices;
  for (std::int64_t targets = HWY_TARGETS; targets != 0; targets &= targets - 1) {
    const std::int64_t target = targets & -targets;
    if (name_of(target) == lower_case(name)) return hwy::DisableTargets(target - 1);
    choices += (choices.empty() ? "" : ", ") + name_of(target);
  }
  throw Error("unknown instruction set '" + std::string(name) + "'; choose one of " + choices);
}

}  // namespace kmeans
