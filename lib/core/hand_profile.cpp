#include "foodtrack/hand_profile.h"

#include "core/fail.h"
#include "core/hand_profile_json.h"

namespace foodtrack {

void HandProfile::Validate() const {
  if (!(hand_length_mm >= 80 && hand_length_mm <= 280)) {
    Fail(ErrorCode::kBadInput,
         "the hand profile's hand_length_mm is {:g}, but must be from 80 to 280 millimetres",
         hand_length_mm);
  }
  if (!(sigma > 0 && sigma <= 0.5)) {
    Fail(ErrorCode::kBadInput,
         "the hand profile's sigma is {:g}, but must be above 0 and at most 0.5", sigma);
  }
  if (ruler < 1) {
    Fail(ErrorCode::kBadInput, "the hand profile's ruler is {}, but must be at least 1", ruler);
  }
}

Json JsonOfProfile(const HandProfile& profile) {
  return {{"format", kHandProfileFormat},
          {"format_version", kHandProfileVersion},
          {"hand_length_mm", profile.hand_length_mm},
          {"sigma", profile.sigma},
          {"ruler", profile.ruler}};
}

std::string ToJson(const HandProfile& profile) { return JsonOfProfile(profile).dump(2); }

}  // namespace foodtrack
