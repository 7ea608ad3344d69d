#pragma once

#include <filesystem>
#include <string>

#include "foodtrack/export.h"

namespace foodtrack {

struct Result;

/// The size of one person's hand as the library reads it from video, which a tape measure cannot
/// give. Pass it as `KnownSizes::hand_profile`.
struct FOODTRACK_EXPORT HandProfile {
  double hand_length_mm = 0;  ///< From the wrist crease to the middle finger's tip, as read.
  double sigma = 0;           ///< The standard deviation of its logarithm: 0.01 is about 1%.
  /// The version of the method that read it. Any other version takes the length with more doubt.
  int ruler = 0;
  void Validate() const;  ///< Throws, naming the field.
};

/// Reads the hand's size from a measurement that had a known length or sensor depth. Throws
/// `ErrorCode::kBadInput`, with advice, if it failed, had neither, or showed no gripping hand.
FOODTRACK_EXPORT HandProfile CalibrateHand(const Result& result);

/// The text of a profile's file.
FOODTRACK_EXPORT std::string ToJson(const HandProfile& profile);

/// Throws `ErrorCode::kBadInput`, naming the file and its fault.
FOODTRACK_EXPORT HandProfile ReadHandProfile(const std::filesystem::path& path);

/// Replaces any file at `path`, whole or not at all. Throws `ErrorCode::kWriteFailed`.
FOODTRACK_EXPORT void WriteHandProfile(const HandProfile& profile,
                                       const std::filesystem::path& path);

}  // namespace foodtrack
