#include "foodtrack/result.h"

#include "core/hand_profile_json.h"
#include "core/json.h"

namespace foodtrack {
namespace {

Json ListOrNull(const std::vector<double>& list) { return list.empty() ? Json() : Json(list); }

Json JsonOf(const Interval& interval) { return {interval.low, interval.high}; }

Json JsonOf(const Scale& scale) {
  Json evidence = Json::array();
  for (const ScaleEvidence& piece : scale.evidence) {
    evidence.push_back({{"source", piece.source},
                        {"meters_per_unit", piece.meters_per_unit},
                        {"sigma", piece.sigma}});
  }
  return {{"source", scale.source},
          {"meters_per_unit", scale.meters_per_unit},
          {"sigma", scale.sigma},
          {"conflict", scale.conflict},
          {"evidence", evidence}};
}

Json JsonOf(const Item& item) {
  const ShapeState& whole = item.states.at(0);
  const Eigen::Vector3d& size_mm = whole.dimensions_mm;
  return {{"volume_ml", whole.volume_ml},
          {"volume_interval_ml", JsonOf(whole.volume_interval_ml)},
          {"dimensions_mm", {size_mm.x(), size_mm.y(), size_mm.z()}},
          {"seen_fraction", whole.seen_fraction},
          {"scale", JsonOf(item.scale)}};
}

Json NoItem() {
  Json fields = JsonOf(Item{.states = {ShapeState()}});
  for (Json& field : fields) field = nullptr;
  return fields;
}

// The bounds add up, since foods in one recording share the error of its scale.
Json Totals(const std::vector<Item>& items) {
  if (items.empty()) return {{"volume_ml", nullptr}, {"volume_interval_ml", nullptr}};
  double volume_ml = 0;
  Interval interval_ml;
  for (const Item& item : items) {
    const ShapeState& whole = item.states.at(0);
    volume_ml += whole.volume_ml;
    interval_ml.low += whole.volume_interval_ml.low;
    interval_ml.high += whole.volume_interval_ml.high;
  }
  return {{"volume_ml", volume_ml}, {"volume_interval_ml", JsonOf(interval_ml)}};
}

Json JsonOf(const Provenance& provenance) {
  const std::optional<HandProfile>& profile = provenance.known.hand_profile;
  return {{"version", provenance.version},
          {"weights", provenance.weights},
          {"options",
           {{"focal_px", OrNull(provenance.focal_px)},
            {"length_mm", OrNull(provenance.known.length_mm)},
            {"hand_length_mm", OrNull(provenance.known.hand_length_mm)},
            {"hand_profile", profile ? JsonOfProfile(*profile) : Json()},
            {"point_px", ListOrNull(provenance.point_px)},
            {"box_px", ListOrNull(provenance.box_px)}}}};
}

std::string Document(std::string_view status, const Result& result) {
  Json items = Json::array();
  for (const Item& item : result.items) items.push_back(JsonOf(item));
  Json json = {{"status", status}, {"message", result.message}};
  json.update(items.empty() ? NoItem() : items.front());
  json["items"] = items;
  json["totals"] = Totals(result.items);
  json["hints"] = result.hints;
  json["focal_px"] = OrNull(result.focal_px);
  json["frames"] = {{"read", result.frames_read},
                    {"dropped", result.frames_dropped},
                    {"tracked", result.frames_tracked}};
  json["timings_s"] = result.timings_s;
  json["provenance"] = JsonOf(result.provenance);
  return ToDocument(std::move(json));
}

}  // namespace

std::string_view ToString(Status status) {
  switch (status) {
    case Status::kOk:
      return "ok";
    case Status::kNoTarget:
      return "no_target";
    case Status::kTooFewViews:
      return "too_few_views";
    case Status::kTrackingFailed:
      return "tracking_failed";
    case Status::kNoScale:
      break;
  }
  return "no_scale";
}

std::string ToJson(const Result& result) { return Document(ToString(result.status), result); }

std::string ToJson(const Error& error) {
  return Document(ToString(error.code()),
                  {.message = error.what(), .provenance = {.version = std::string(Version())}});
}

std::string_view Version() { return FOODTRACK_VERSION; }

}  // namespace foodtrack
