# Read by ctest after it has discovered a program's tests. Those labelled "heavy" check accuracy
# along paths that quicker tests also take, so the run under sanitizers leaves them out.
set(heavy
    "^CalibrateHandCommand.MakesAProfile"
    "^CommandLine.DemoMeasures"
    "^GeometricPipeline.Measures(FromColour|TheShapeBefore)"
    "^PoseTracker.(FollowsAWholeTurn|FollowsAPlainShapeThatStops|FollowsFastVideo|GivesTheSamePoses|BridgesAJump)"
    "^RealMeshes.*(truck|bunny|camel|poisson)"
    "^Reconstructor.(FindsAHollow|Keeps|DoesNotShrink|GivesEightTimes|Doubts|Knows|Ignores|Carries|GivesTheSame)"
    "^Segmenter.(WaitsUntil|PrefersAClick|FindsTheHeldSandwichWithoutJoints)")
list(JOIN heavy "|" heavy)
list(FILTER discovered INCLUDE REGEX "${heavy}")
foreach(test IN LISTS discovered)
  set_tests_properties(${test} PROPERTIES LABELS heavy)
endforeach()
