#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace foodtrack {

/// `values` must not be empty. `share` runs from 0 to 1.
inline double Quantile(std::vector<double> values, double share) {
  const auto chosen = values.begin() + std::lround(share * (values.size() - 1));
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

inline double Median(std::vector<double> values) { return Quantile(std::move(values), 0.5); }

/// The standard deviation, from the median distance to the median, so that outliers do not count.
inline double RobustSigma(std::vector<double> values) {
  const double median = Median(values);
  for (double& value : values) value = std::abs(value - median);
  return 1.4826 * Median(std::move(values));
}

}  // namespace foodtrack
