#include <atomic>
#include <functional>
#include <string_view>
#include <vector>

#include "capi/support.h"

namespace foodtrack::capi {
namespace {

/// Stages in every role, which work until the callback that is named `faulty` runs `fault`.
struct Saboteur {
  std::string_view faulty;
  std::function<ft_status()> fault;
  std::atomic<int> runs = 0;
  std::atomic<int> stages = 0;

  static Saboteur& Of(void* data) { return *static_cast<Saboteur*>(data); }
  static ft_status Step(void* data, std::string_view name) {
    return Of(data).faulty == name ? Of(data).fault() : FT_OK;
  }
  static ft_status Start(void* data, std::string_view name) {
    const ft_status status = Step(data, name);
    Of(data).runs += status == FT_OK;
    return status;
  }

  template <typename Table>
  Owned<ft_stage> Stage(ft_status (*create)(const Table*, ft_stage**), Table table) {
    table.user_data = this;
    table.destroy = [](void* data) { --Of(data).stages; };
    if constexpr (requires { table.stop; }) table.stop = [](void* data) { --Of(data).runs; };
    ++stages;
    return Make(create, Sized(table));
  }

  Owned<ft_pipeline> Pipeline() {
    const Owned pipeline = Make(ft_pipeline_create_empty);
    const auto set = [&](ft_role role, auto create, auto table) {
      Check(ft_pipeline_set_stage(pipeline, role, Stage(create, table)));
    };
    set(FT_ROLE_HAND_DETECTOR, ft_hand_detector_create_custom,
        ft_hand_detector_callbacks{
            .start = [](void* data, void**) { return Start(data, "hand detector's start"); },
            .push = [](void* data, ft_frame*) { return Step(data, "hand detector's push"); }});
    set(FT_ROLE_SEGMENTER, ft_segmenter_create_custom,
        ft_segmenter_callbacks{
            .start = [](void* data, auto...) { return Start(data, "segmenter's start"); },
            .push =
                [](void* data, ft_frame* frame, ft_frame_list* done) {
                  Check(ft_frame_list_add(done, frame));
                  return Step(data, "segmenter's push");
                },
            .finish = [](void* data, auto...) { return Step(data, "segmenter's finish"); }});
    set(FT_ROLE_SUPER_RESOLVER, ft_super_resolver_create_custom,
        ft_super_resolver_callbacks{
            .start = [](void* data, auto...) { return Start(data, "super-resolver's start"); },
            .push =
                [](void* data, ft_frame* frame, ft_frame_list* done) {
                  Check(ft_frame_list_add(done, frame));
                  return Step(data, "super-resolver's push");
                },
            .finish = [](void* data, auto...) { return Step(data, "super-resolver's finish"); }});
    set(FT_ROLE_POSED_DEPTH, ft_depth_estimator_create_custom,
        ft_depth_estimator_callbacks{
            .estimate = [](void* data, auto...) { return Step(data, "depth estimator"); }});
    set(FT_ROLE_POSE_TRACKER, ft_pose_tracker_create_custom,
        ft_pose_tracker_callbacks{
            .start = [](void* data, auto...) { return Start(data, "pose tracker's start"); },
            .push =
                [](void* data, const ft_frame* frame) {
                  Check(TrueTracker().push(Of(data).keyframes, frame));
                  return Step(data, "pose tracker's push");
                },
            .finish =
                [](void* data, ft_trajectory_list* states) {
                  Check(TrueTracker().finish(Of(data).keyframes, states));
                  return Step(data, "pose tracker's finish");
                },
            .get_sights = [](void* data,
                             auto...) { return Step(data, "pose tracker's get_sights"); }});
    set(FT_ROLE_RECONSTRUCTOR, ft_reconstructor_create_custom,
        ft_reconstructor_callbacks{.reconstruct = [](void* data, auto... rest) {
          Check(TrueReconstructor().reconstruct(data, rest...));
          return Step(data, "reconstructor");
        }});
    set(FT_ROLE_SCALER, ft_scaler_create_custom,
        ft_scaler_callbacks{.estimate = [](void* data, auto...) { return Step(data, "scaler"); }});
    return pipeline;
  }

  /// The status of a measurement, after which nothing may be left alive.
  ft_status Measure() {
    ft_result* result = nullptr;
    const ft_status status = TryMeasure(Pipeline(), nullptr, ShortClip(), &result);
    EXPECT_EQ(ft_result_outcome(Owned(result)), status == FT_OK ? FT_NO_SCALE : 0);
    EXPECT_EQ(runs, 0);
    EXPECT_EQ(stages, 0);
    return status;
  }

  Owned<ft_frame_list> keyframes = Make(ft_frame_list_create);
};

class FailingCallback : public testing::TestWithParam<int> {
  void SetUp() override { Check(ft_set_thread_count(GetParam())); }
};

TEST_P(FailingCallback, GivesItsStatusAndMessageToTheCallerAndLeaksNothing) {
  EXPECT_EQ(Saboteur().Measure(), FT_OK);
  for (const std::string name :
       {"hand detector's start", "hand detector's push", "segmenter's start", "segmenter's push",
        "segmenter's finish", "super-resolver's start", "super-resolver's push",
        "super-resolver's finish", "depth estimator", "pose tracker's start", "pose tracker's push",
        "pose tracker's get_sights", "pose tracker's finish", "reconstructor", "scaler"}) {
    Saboteur saboteur{name, [] { return ft_set_error(-7, "my disk is full"); }};
    EXPECT_THAT(saboteur.Measure(), FailsWith(-7, name + " failed: my disk is full"));
  }
}

TEST_P(FailingCallback, MayCancelOrThrowOrSayNothing) {
  const auto measure = [](std::function<ft_status()> fault) {
    return Saboteur{"segmenter's push", std::move(fault)}.Measure();
  };
  ft_set_error(FT_ERROR_INTERNAL, "an old error");
  EXPECT_THAT(measure([] { return FT_ERROR_CANCELLED; }),
              FailsWith(FT_ERROR_CANCELLED, "segmenter's push returned 4"));
  EXPECT_THAT(measure([] { return ft_frame_set_mask(nullptr, nullptr); }),
              IsRefused("push failed: the ft_frame is NULL"));
  EXPECT_THAT(measure([]() -> ft_status { throw std::bad_alloc(); }),
              FailsWith(FT_ERROR_OUT_OF_MEMORY, "memory"));
  EXPECT_THAT(measure([]() -> ft_status { throw 1; }), FailsWith(FT_ERROR_INTERNAL, "unknown"));
}

INSTANTIATE_TEST_SUITE_P(Threads, FailingCallback, testing::Values(1, 2));

TEST(CustomStage, LivesAsLongAsARunUsesItAndIsNotCalledAfterFailing) {
  Saboteur saboteur{"hand detector's push", [] { return -1; }};
  {
    const Owned run = Make(ft_hand_detector_start,
                           Make(ft_pipeline_get_stage, saboteur.Pipeline(), FT_ROLE_HAND_DETECTOR));
    EXPECT_EQ(saboteur.stages, 1);
    const Owned frame = FrameOf(ShortClip()[0]);
    EXPECT_EQ(ft_hand_detector_push(run, frame), -1);
    EXPECT_THAT(ft_hand_detector_push(run, frame), IsRefused("failed"));
  }
  EXPECT_EQ(saboteur.runs, 0);
  EXPECT_EQ(saboteur.stages, 0);
}

TEST(CustomStage, NeedsItsRequiredCallbacksAndThenKeepsNothing) {
  Sized table(TrueTracker());
  table.destroy = [](void*) { ADD_FAILURE(); };
  table.struct_size = offsetof(ft_pose_tracker_callbacks, finish);
  ft_stage* stage = nullptr;
  EXPECT_THAT(ft_pose_tracker_create_custom(table, &stage), IsRefused("push and finish"));
}

TEST(CustomStage, PassesWhatItMakesOnToTheNext) {
  const Owned pipeline = TruePipeline();
  const auto set = [&](ft_role role, auto create, auto table) {
    Check(ft_pipeline_set_stage(pipeline, role, Make(create, Sized(table))));
  };
  set(FT_ROLE_HAND_DETECTOR, ft_hand_detector_create_custom,
      ft_hand_detector_callbacks{.push = [](void*, ft_frame* frame) {
        return ft_frame_set_hands(frame, Sized(ft_hand{.id = 3}), 1);
      }});
  set(FT_ROLE_SEGMENTER, ft_segmenter_create_custom,
      ft_segmenter_callbacks{
          .start =
              [](void*, const ft_target* target, void** run) {
                EXPECT_EQ(target->point_px, nullptr);
                EXPECT_EQ(target->box_px[3], 90);
                return TrueTracker().start(nullptr, run);
              },
          .stop = TrueTracker().stop,
          .push =
              [](void* run, ft_frame* frame, ft_frame_list*) {
                const LabelImage& truth =
                    ShortClip()[Get(ft_frame_get_info, frame).index].frame.mask->labels;
                Check(ft_frame_set_mask(frame, Sized(ft_mask{0, 160, 120, truth.row(0), 160})));
                return ft_frame_list_add(static_cast<ft_frame_list*>(run), frame);
              },
          .finish = [](void* run, ft_frame_list* done) -> ft_status {
            for (size_t i = 0;
                 const auto* frame = ft_frame_list_at(static_cast<ft_frame_list*>(run), i); ++i) {
              Check(ft_frame_list_add(done, frame));
            }
            return FT_OK;
          }});
  set(FT_ROLE_SUPER_RESOLVER, ft_super_resolver_create_custom,
      ft_super_resolver_callbacks{.push = [](void*, ft_frame* frame, ft_frame_list* done) {
        const std::vector<uint8_t> rgb(std::size_t{3} * 222 * 200);
        Check(ft_frame_set_image(frame, Sized(ft_image{0, 222, 200, rgb.data(), 666})));
        return ft_frame_list_add(done, frame);
      }});
  set(FT_ROLE_POSED_DEPTH, ft_depth_estimator_create_custom,
      ft_depth_estimator_callbacks{
          .estimate = [](void*, const ft_frame_list*, ft_depth_list* depths) {
            const float depth = 0.5F;
            return ft_depth_list_set(depths, 1, Sized(ft_depth{0, 1, 1, &depth, 4}),
                                     Sized(ft_camera{0, {1, 1}}));
          }});
  set(FT_ROLE_RECONSTRUCTOR, ft_reconstructor_create_custom,
      ft_reconstructor_callbacks{.reconstruct = [](void*, const ft_trajectory* trajectory,
                                                   const ft_depth_list* depths,
                                                   ft_surface* surface) {
        const ft_frame* first = ft_frame_list_at(ft_trajectory_keyframes(trajectory), 0);
        EXPECT_EQ(Get(ft_frame_get_hand, first, 0).id, 3);
        EXPECT_EQ(Get(ft_frame_get_mask, first).width, 222);
        Sized<ft_depth> depth;
        Check(ft_depth_list_get(depths, 1, &depth, nullptr));
        EXPECT_EQ(depth.data[0], 0.5F);
        return TrueReconstructor().reconstruct(nullptr, trajectory, depths, surface);
      }});
  const Owned built_in = Make(ft_scaler_create);
  set(FT_ROLE_SCALER, ft_scaler_create_custom,
      ft_scaler_callbacks{
          .user_data = built_in,
          .estimate = [](void* stage, const ft_trajectory* trajectory, const ft_mesh* mesh,
                         const ft_known_sizes* known, ft_scale* scale) {
            Check(
                ft_scaler_estimate(static_cast<ft_stage*>(stage), trajectory, mesh, known, scale));
            return ft_scale_add_evidence(scale, Sized(ft_evidence{0, "hunch", 2, 0.5}));
          }});

  synthetic::Clip clip = synthetic::WithoutDepth(ShortClip());
  for (Keyframe& keyframe : clip) keyframe.frame.mask.reset();
  const double box_px[] = {40, 30, 120, 90};
  const Sized target(ft_target{.box_px = box_px});
  const Sized known(ft_known_sizes{.length_mm = 200});
  const Owned result =
      Measure(pipeline, Sized(ft_measure_options{.known = known, .target = target}), clip);
  EXPECT_NEAR(ft_result_volume_ml(result) / synthetic::Potato().VolumeMl(), 8, 0.5);
  EXPECT_THAT(ft_result_json(result),
              testing::AllOf(testing::HasSubstr("known_length"), testing::HasSubstr("hunch")));
}

}  // namespace
}  // namespace foodtrack::capi
