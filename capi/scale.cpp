#include "foodtrack/hand_profile.h"
#include "handles.h"
#include "options.h"

using namespace foodtrack;
using namespace foodtrack::capi;

ft_status ft_scale_create(ft_scale** out) {
  return Create(out, [] { return Scale(); });
}

ft_status ft_scale_add_evidence(ft_scale* scale, const ft_evidence* evidence) {
  return Guard([&] {
    const ft_evidence given = Read(evidence, "evidence");
    std::vector<ScaleEvidence> all = Unwrap(scale).evidence;
    all.push_back(
        {RequireText(given.source, "evidence->source"), given.meters_per_unit, given.sigma});
    Unwrap(scale) = *FuseScale(all);
  });
}

ft_status ft_scale_get_info(const ft_scale* scale, ft_scale_info* info) {
  return Guard([&] {
    const Scale& ours = Unwrap(scale);
    Write({.evidence_count = ours.evidence.size(),
           .source = ours.source.c_str(),
           .meters_per_unit = ours.meters_per_unit,
           .sigma = ours.sigma,
           .conflict = ours.conflict},
          info, "info");
  });
}

ft_status ft_scale_get_evidence(const ft_scale* scale, size_t index, ft_evidence* evidence) {
  return Guard([&] {
    const ScaleEvidence& ours = At(Unwrap(scale).evidence, index, "evidence");
    Write({.source = ours.source.c_str(),
           .meters_per_unit = ours.meters_per_unit,
           .sigma = ours.sigma},
          evidence, "evidence");
  });
}

void ft_scale_destroy(ft_scale* scale) { Destroy(scale); }

ft_status ft_hand_profile_calibrate(const ft_result* result, ft_hand_profile* profile) {
  return Guard([&] {
    SizeOf(profile, "profile");
    Write(ViewOf(CalibrateHand(Unwrap(result).result)), profile, "profile");
  });
}

ft_status ft_hand_profile_read(const char* path, ft_hand_profile* profile) {
  return Guard(
      [&] { Write(ViewOf(ReadHandProfile(RequireText(path, "path"))), profile, "profile"); });
}

ft_status ft_hand_profile_write(const ft_hand_profile* profile, const char* path) {
  return Guard([&] { WriteHandProfile(From(profile), RequireText(path, "path")); });
}
