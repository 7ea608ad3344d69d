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

/// At most `count` of the items, evenly spaced.
template <typename T>
std::vector<T> EvenChoice(const std::vector<T>& items, std::size_t count) {
  std::vector<T> chosen(std::min(count, items.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = items[(2 * i + 1) * items.size() / (2 * chosen.size())];
  }
  return chosen;
}

/// The standard deviation, from the median distance to the median, so that outliers do not count.
inline double RobustSigma(std::vector<double> values) {
  const double median = Median(values);
  for (double& value : values) value = std::abs(value - median);
  return 1.4826 * Median(std::move(values));
}

}  // namespace foodtrack
