#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "segment/held_thing.h"
#include "segment/sighting.h"

namespace foodtrack::segment {

/// Looks for the held thing in frame after frame, until separate frames agree on it.
class TargetSearch {
 public:
  struct Find {
    Frame frame;
    Sighting sighting;
  };

  /// If `wanted` is given, only that object will do.
  TargetSearch(const Network& network, std::optional<ObjectMemory> wanted);

  /// Takes keyframes in order of time. A find lies in one of the last few seconds.
  std::optional<Find> Push(const Frame& keyframe);
  /// Settles for less agreement, since no more frames will come.
  std::optional<Find> Finish() const;

 private:
  struct Candidate {
    Frame frame;
    HeldThing thing;
    ObjectMemory memory;
  };

  Find Accept(const Frame& frame, const HeldThing& thing) const;
  /// Each candidate as the network finds it in the view of `judge`.
  std::vector<Proposal> TrackInto(const Candidate& judge) const;
  std::optional<Find> Vote(bool needs_unanimity) const;

  const Network* network_;
  std::optional<ObjectMemory> wanted_;
  std::optional<Frame> previous_;
  std::optional<double> last_look_s_;
  std::deque<Candidate> candidates_;
};

}  // namespace foodtrack::segment
