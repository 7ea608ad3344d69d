#pragma once

#include "core/json.h"
#include "foodtrack/hand_profile.h"

namespace foodtrack {

inline constexpr const char* kHandProfileFormat = "foodtrack-hand-profile";
inline constexpr int kHandProfileVersion = 1;

/// The object that a profile's file holds.
Json JsonOfProfile(const HandProfile& profile);

}  // namespace foodtrack
