#include "scale/hand_ruler.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>
#include <vector>

#include "scale/hand_sighting.h"
#include "view/sight_lines.h"
#include "view/statistics.h"

namespace foodtrack {
namespace {

constexpr std::size_t kMinSightings = 5;
constexpr double kHalfWindowS = 1.25;  // About one turn of the wrist in all.
constexpr int kRobustRounds = 5;
constexpr double kUsualMiss = 0.035;  // Of the hand's length: under half a finger's width.

// Standard deviations of the logarithm of a length.
constexpr double kGripSigma = 0.015;      // Of a perfect grip, since landmarks are not bones.
constexpr double kSigmaPerMiss = 0.5;     // Times the miss, over the turn's spread in radians.
constexpr double kHiddenSigma = 0.1;      // If the food hid every joint.
constexpr double kContactSigma = 0.08;    // The network's own depths are rough.
constexpr double kSameViewsSigma = 0.01;  // What more grips in one clip do not average out.

struct Reading {
  double log_length = 0;
  double sigma = 0;
  double count = 1;  // Under 1 if it shares its sightings with other readings.
};

// Each frame alone gives a rough length: the network gives the hand's shape, and the food that it
// touches gives its distance. This needs no firm grip and no turn.
Reading ReadByContact(std::span<const HandSighting> sightings) {
  constexpr double kSightingsPerIndependentOne = 8;
  std::vector<double> logs;
  for (const HandSighting& sighting : sightings)
    logs.push_back(std::log(sighting.length_by_contact));
  const double scatter =
      RobustSigma(logs) / std::sqrt(1 + logs.size() / kSightingsPerIndependentOne);
  return {Median(logs), std::hypot(kContactSigma, scatter)};
}

struct Meeting {
  Eigen::Vector3d point;
  double miss = 0;  // The median distance from it to the lines of sight.
  double spread =
      0;  // About the variance of the directions of those that agree, in square radians.
};

// Lines that miss by much more than `usual_miss` hardly count.
Meeting Triangulate(std::span<const HandSighting> window, int joint, double usual_miss) {
  Meeting meeting;
  std::vector<double> misses(window.size());
  for (int round = 0; round < kRobustRounds; ++round) {
    SightLines lines;
    for (std::size_t i = 0; i < window.size(); ++i) {
      lines.Add(window[i].cam_from_object, window[i].sights.col(joint),
                1 / (1 + std::pow(misses[i] / usual_miss, 2)));
    }
    meeting = {.point = lines.Meeting(), .spread = lines.Spread()};
    for (std::size_t i = 0; i < window.size(); ++i) {
      misses[i] =
          (window[i].cam_from_object * meeting.point).cross(window[i].sights.col(joint)).norm();
    }
  }
  meeting.miss = Median(std::move(misses));
  return meeting;
}

// A hand that keeps its grip stands still in the food's frame, so its joints can be triangulated
// there. A grip that slips, or a hand that only passes by, shows in lines that miss each other.
std::optional<Reading> ReadGrip(std::span<const HandSighting> window, double rough_length) {
  constexpr double kMinSpread = 0.02;  // An even turn by 30 degrees.
  if (window.size() < kMinSightings) return std::nullopt;
  Joints joints;
  PerJoint misses;
  PerJoint spreads;
  for (int i = 0; i < Hand::kJoints; ++i) {
    const Meeting meeting = Triangulate(window, i, kUsualMiss * rough_length);
    joints.col(i) = meeting.point;
    misses[i] = meeting.miss / rough_length;
    spreads[i] = meeting.spread;
  }
  const double spread = MeanOverDigits(spreads);
  const double log_length = std::log(HandLength(joints));
  if (!(spread >= kMinSpread) || !std::isfinite(log_length)) return std::nullopt;
  double hidden = 0;
  for (const HandSighting& sighting : window) hidden += sighting.hidden / window.size();
  return Reading{log_length,
                 std::hypot(kGripSigma, kHiddenSigma * hidden,
                            kSigmaPerMiss * MeanOverDigits(misses) / std::sqrt(spread)),
                 1.0 / window.size()};
}

// Nobody says where one grip ends, so every sighting is tried as the middle of one.
std::vector<Reading> ReadGrips(std::span<const HandSighting> sightings, double rough_length) {
  std::vector<Reading> readings;
  for (const HandSighting& middle : sightings) {
    std::vector<HandSighting> window;
    std::ranges::copy_if(sightings, std::back_inserter(window), [&](const HandSighting& other) {
      return other.hand_id == middle.hand_id &&
             std::abs(other.time_s - middle.time_s) <= kHalfWindowS;
    });
    if (const auto reading = ReadGrip(window, rough_length)) readings.push_back(*reading);
  }
  return readings;
}

double WeightOf(const Reading& reading) { return reading.count / std::pow(reading.sigma, 2); }

double WeightedMedian(std::vector<Reading> readings) {
  std::ranges::sort(readings, {}, &Reading::log_length);
  double excess = 0;
  for (const Reading& reading : readings) excess += WeightOf(reading);
  for (const Reading& reading : readings) {
    excess -= 2 * WeightOf(reading);
    if (excess <= 0) return reading.log_length;
  }
  return readings.back().log_length;
}

// A mean in which stray readings count little. Its doubt grows if the readings scatter more than
// their own doubts allow.
Reading Combine(const std::vector<Reading>& readings) {
  constexpr double kStraySigmas = 2.5;
  double mean = WeightedMedian(readings);
  double sigma = 0;
  for (int round = 0; round < kRobustRounds; ++round) {
    double total = 0;
    double shift = 0;
    double squared_gaps = 0;
    for (const Reading& reading : readings) {
      const double gap = (reading.log_length - mean) / reading.sigma;
      const double weight = WeightOf(reading) / (1 + std::pow(gap / kStraySigmas, 2));
      total += weight;
      shift += weight * gap * reading.sigma;
      squared_gaps += weight * gap * gap;
    }
    mean += shift / total;
    sigma = std::sqrt(std::max(1.0, squared_gaps / total) / total);
  }
  return {mean, sigma};
}

// With only two readings neither can be called stray, so a gap between them widens the doubt.
Reading Reconcile(const Reading& a, const Reading& b) {
  const double gap = b.log_length - a.log_length;
  const double gap_sigma = std::hypot(a.sigma, b.sigma);
  return {a.log_length + gap * std::pow(a.sigma / gap_sigma, 2),
          a.sigma * b.sigma / gap_sigma * std::max(1.0, std::abs(gap) / gap_sigma)};
}

}  // namespace

std::optional<Length> MeasureHand(const Trajectory& trajectory, const Mesh& mesh) {
  const std::vector<HandSighting> sightings = FindGrippingHands(trajectory, mesh);
  if (sightings.size() < kMinSightings) return std::nullopt;
  const Reading by_contact = ReadByContact(sightings);
  const std::vector<Reading> grips = ReadGrips(sightings, std::exp(by_contact.log_length));
  const Reading reading = grips.empty() ? by_contact : Reconcile(Combine(grips), by_contact);
  return Length{std::exp(reading.log_length), std::hypot(reading.sigma, kSameViewsSigma)};
}

}  // namespace foodtrack
