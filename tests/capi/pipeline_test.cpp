#include <glog/logging.h>

#include <cmath>
#include <cstdlib>
#include <future>
#include <thread>
#include <vector>

#include "capi/support.h"
#include "support/ffmpeg.h"

namespace foodtrack::capi {
namespace {

using testing::Contains;
using testing::HasSubstr;

TEST(CVersion, IsTheHeadersAndTheProjects) {
  EXPECT_EQ(ft_version_number(), FT_VERSION_NUMBER);
  EXPECT_EQ(ft_version(), std::to_string(FT_VERSION_MAJOR) + "." +
                              std::to_string(FT_VERSION_MINOR) + "." +
                              std::to_string(FT_VERSION_PATCH));
}

TEST(CError, BelongsToItsThreadAndOutlastsASuccess) {
  EXPECT_STREQ(ft_status_name(ft_set_thread_count(0)), "bad_input");
  std::thread([] {
    EXPECT_STREQ(ft_last_error(), "");
    ft_set_error(FT_ERROR_CANCELLED, nullptr);
    EXPECT_STREQ(ft_last_error(), "cancelled");
  }).join();
  Make(ft_scale_create);
  EXPECT_THAT(ft_last_error(), HasSubstr("threads is 0"));
  EXPECT_STREQ(ft_status_name(-3), "unknown");
}

TEST(CResult, GivesItsNumbersThroughGettersAndAsJson) {
  const Owned result = Measure(TruePipeline(), Sized(ft_measure_options{.focal_px = 161}));
  ASSERT_EQ(ft_result_outcome(result), FT_MEASURED) << ft_result_message(result);
  const double volume_ml = ft_result_volume_ml(result);
  EXPECT_NEAR(volume_ml / synthetic::Potato().VolumeMl(), 1, 0.02);
  EXPECT_THAT(Get(ft_result_get_info, result),
              testing::FieldsAre(sizeof(ft_result_info), 1, testing::DoubleEq(161), 24, 0, 24));

  const ft_state state = Get(ft_result_get_state, result, 0, 0);
  EXPECT_EQ(state.volume_ml, volume_ml);
  EXPECT_LT(state.volume_interval_ml[0], volume_ml);
  EXPECT_GT(state.volume_interval_ml[1], volume_ml);
  EXPECT_THAT(state.dimensions_mm, testing::Pointwise(testing::DoubleNear(1), {100, 70, 56}));
  EXPECT_EQ(state.end_s, ShortClip().back().frame.time_s);
  EXPECT_EQ(state.seen_fraction, 0.75);

  const ft_item item = Get(ft_result_get_item, result, 0);
  EXPECT_EQ(item.state_count, 1);
  EXPECT_STREQ(Get(ft_scale_get_info, item.scale).source, "truth");
  EXPECT_EQ(Get(ft_scale_get_evidence, item.scale, 0).sigma, 0.01);
  const ft_mesh mesh = Get(ft_result_get_mesh, result, 0, 0);
  double of_mesh_ml = 0;
  Check(ft_mesh_volume_ml(&mesh, 1, &of_mesh_ml));
  EXPECT_NEAR(of_mesh_ml, volume_ml, 1e-6);

  EXPECT_THAT(ft_result_hint(result, 0), HasSubstr("25%"));
  EXPECT_EQ(ft_result_hint(result, 9), nullptr);
  EXPECT_THAT(ft_result_json(result), HasSubstr("\"source\": \"truth\""));
  Sized<ft_state> none;
  EXPECT_THAT(ft_result_get_state(result, 1, 0, &none), IsRefused("no item 1"));
  EXPECT_THAT(ft_result_get_state(result, 0, 1, &none), IsRefused("no state 1"));
}

TEST(CResult, SaysWhyAClipWasNotMeasured) {
  const Owned result = Measure(TruePipeline(), nullptr, {ShortClip()[0]});
  EXPECT_EQ(ft_result_outcome(result), FT_TOO_FEW_VIEWS);
  EXPECT_THAT(ft_result_message(result), HasSubstr("Too little"));
  EXPECT_TRUE(std::isnan(ft_result_volume_ml(result)));
  EXPECT_EQ(Get(ft_result_get_info, result).item_count, 0);
}

TEST(CRun, RefusesBadOptionsAndCallsOutOfOrder) {
  const Owned pipeline = TruePipeline();
  ft_run* out = nullptr;
  const Sized known(ft_known_sizes{.length_mm = 0.12});
  EXPECT_THAT(ft_run_start(pipeline, Sized(ft_measure_options{.known = known}), &out),
              IsRefused("0.12"));
  const ft_target unsized{};
  EXPECT_THAT(ft_run_start(pipeline, Sized(ft_measure_options{.target = &unsized}), &out),
              IsRefused("target->struct_size"));
  EXPECT_THAT(ft_run_start(Make(ft_pipeline_create_empty), nullptr, &out), IsRefused("needs a"));

  const Owned run = Make(ft_run_start, pipeline, nullptr);
  Check(ft_run_push(run, FrameOf(ShortClip()[1])));
  EXPECT_THAT(ft_run_push(run, FrameOf(ShortClip()[0])), IsRefused("before the last"));
  Make(ft_run_finish, run);
  EXPECT_THAT(ft_run_push(run, FrameOf(ShortClip()[2])), IsRefused("finished"));
  ft_result* result = nullptr;
  EXPECT_THAT(ft_run_finish(run, &result), IsRefused("finished"));
}

struct Listener {
  std::thread::id thread = std::this_thread::get_id();
  std::vector<std::string> steps;
  std::vector<double> fractions;
  std::vector<std::string> lines;
  std::size_t patience = -1;

  Sized<ft_measure_options> Options() {
    const auto on_progress = [](const char* step, double fraction, void* user_data) -> int32_t {
      Listener& self = *static_cast<Listener*>(user_data);
      EXPECT_EQ(std::this_thread::get_id(), self.thread);
      self.steps.emplace_back(step);
      self.fractions.push_back(fraction);
      return self.steps.size() > self.patience;
    };
    const auto on_log = [](const char* line, void* user_data) {
      Listener& self = *static_cast<Listener*>(user_data);
      EXPECT_EQ(std::this_thread::get_id(), self.thread);
      self.lines.emplace_back(line);
    };
    return Sized(
        ft_measure_options{.on_progress = on_progress, .on_log = on_log, .user_data = this});
  }
};

TEST(CRun, ReportsOnTheCallersThreadAndCancelsAtAnyStep) {
  Check(ft_set_thread_count(2));
  Listener listener;
  Measure(TruePipeline(), listener.Options());
  EXPECT_THAT(listener.steps, Contains("Building the surface"));
  EXPECT_THAT(listener.fractions, Contains(testing::IsNan()));
  EXPECT_THAT(listener.lines, Contains(HasSubstr("food")));

  for (std::size_t patience = 0; patience < listener.steps.size(); ++patience) {
    Listener impatient{.patience = patience};
    ft_result* result = nullptr;
    EXPECT_EQ(TryMeasure(TruePipeline(), impatient.Options(), ShortClip(), &result),
              FT_ERROR_CANCELLED);
  }
}

TEST(CRun, GuidesByTheTrackersSights) {
  Check(ft_set_thread_count(1));
  const Owned pipeline = TruePipeline();
  Sized tracker(TrueTracker());
  tracker.get_sights = [](void* run, const double** sights, size_t* count) -> ft_status {
    static constexpr double kSights[] = {0, 0, 1, 0, 0, -1};
    *sights = kSights;
    *count = ft_frame_list_size(static_cast<ft_frame_list*>(run));
    return FT_OK;
  };
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_POSE_TRACKER,
                              Make(ft_pose_tracker_create_custom, tracker)));
  const Owned run = Make(ft_run_start, pipeline, nullptr);
  double coverage = 0;
  for (int i = 0; i < 2; ++i) {
    Check(ft_run_push(run, FrameOf(ShortClip()[i])));
    const ft_guidance guidance = Get(ft_run_get_guidance, run);
    EXPECT_GT(guidance.coverage, std::exchange(coverage, guidance.coverage));
    EXPECT_THAT(guidance.hint, HasSubstr("Turn"));
  }
}

TEST(CRun, DropsAndCountsFramesWhenLiveAndAStageIsStuck) {
  Check(ft_set_thread_count(1));
  const Owned pipeline = TruePipeline();
  std::promise<void> release;
  std::shared_future<void> released = release.get_future();
  const auto wait = [](void* run, ft_frame*) -> ft_status {
    static_cast<std::shared_future<void>*>(run)->wait();
    return FT_OK;
  };
  const Sized stuck(ft_hand_detector_callbacks{.user_data = &released, .push = wait});
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_HAND_DETECTOR,
                              Make(ft_hand_detector_create_custom, stuck)));

  const std::vector<uint8_t> grey(std::size_t{1920} * 1080);
  const Sized image(ft_image{0, 1920, 1080, grey.data(), 1920, nullptr, 0, FT_PIXEL_GREY});
  const Owned frame = Make(ft_frame_create, image, nullptr, 0);
  const Owned run = Make(ft_run_start, pipeline, Sized(ft_measure_options{.live = 1}));
  for (int i = 0; i < 1000; ++i) EXPECT_EQ(ft_run_push(run, frame), FT_OK);
  const int64_t dropped = Get(ft_run_get_guidance, run).frames_dropped;
  release.set_value();
  EXPECT_GT(dropped, 0);
  const ft_result_info info = Get(ft_result_get_info, Make(ft_run_finish, run));
  EXPECT_EQ(info.frames_dropped, dropped);
  EXPECT_EQ(info.frames_read, 1000);
}

TEST(CPipeline, LoadsItsModelsOnceForSeveralThreads) {
  const Owned pipeline = Make(ft_pipeline_create, nullptr);
  const Owned cheap = TruePipeline();
  for (const ft_role role : {FT_ROLE_POSE_TRACKER, FT_ROLE_RECONSTRUCTOR, FT_ROLE_SCALER}) {
    Check(ft_pipeline_set_stage(pipeline, role, Make(ft_pipeline_get_stage, cheap, role)));
  }
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_POSED_DEPTH, nullptr));
  synthetic::Clip clip(ShortClip().begin(), ShortClip().begin() + 2);
  for (Keyframe& keyframe : clip) keyframe.frame.mask.reset();
  const double box_px[] = {40, 30, 120, 90};
  const Sized target(ft_target{.box_px = box_px});
  const auto measure = [&] {
    return Measure(pipeline, Sized(ft_measure_options{.target = target}), clip);
  };
  std::future other = std::async(std::launch::async, measure);
  for (const Owned<ft_result>& result : {measure(), other.get()}) {
    EXPECT_EQ(Get(ft_result_get_info, result).frames_tracked, 2) << "each got a mask";
  }
}

TEST(CPipeline, NamesOnlyTheWeightsThatItStillUses) {
  using testing::AllOf;
  using testing::Not;
  const Owned pipeline = Make(ft_pipeline_create, nullptr);
  const synthetic::Clip clip(ShortClip().begin(), ShortClip().begin() + 1);
  const auto json_with = [&](ft_role role, const ft_stage* stage) {
    Check(ft_pipeline_set_stage(pipeline, role, stage));
    return std::string(ft_result_json(Measure(pipeline, nullptr, clip)));
  };
  EXPECT_THAT(
      json_with(FT_ROLE_SEGMENTER, Make(ft_pipeline_get_stage, pipeline, FT_ROLE_SEGMENTER)),
      AllOf(HasSubstr("sam2"), HasSubstr("mediapipe")));
  EXPECT_THAT(json_with(FT_ROLE_SEGMENTER, nullptr),
              AllOf(Not(HasSubstr("sam2")), HasSubstr("mediapipe")));
  EXPECT_THAT(json_with(FT_ROLE_HAND_DETECTOR, nullptr), Not(HasSubstr("mediapipe")));
}

TEST(CPipeline, CanBeForbiddenToDownload) {
  const ScratchFolder folder;
  // Were it to try, it would ask this folder and not the hub.
  setenv("HF_ENDPOINT", ("file://" + folder.path().string()).c_str(), 1);
  const Sized options(ft_model_options{.folder = folder.path().c_str(), .forbid_download = 1});
  ft_pipeline* pipeline = nullptr;
  EXPECT_THAT(ft_pipeline_create(options, &pipeline),
              FailsWith(FT_ERROR_MODEL_UNAVAILABLE, "downloads are turned off"));
  unsetenv("HF_ENDPOINT");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(CPipeline, MeasuresAFileAndPrintsNothingOverABadOne) {
  const ScratchFolder folder;
  RunFfmpeg(folder, "-f lavfi -i testsrc=size=160x120:rate=10:d=1 -c:v mpeg4 clip.mp4");
  folder.Write("cut.mp4", folder.Read("clip.mp4").substr(0, 2000));
  const Owned pipeline = TruePipeline();
  Listener listener;
  const Owned result =
      Make(ft_pipeline_measure, pipeline, (folder / "clip.mp4").c_str(), listener.Options());
  EXPECT_EQ(ft_result_outcome(result), FT_NO_TARGET);
  EXPECT_THAT(listener.fractions, Contains(0.5));

  testing::internal::CaptureStderr();
  ft_result* none = nullptr;
  EXPECT_THAT(ft_pipeline_measure(pipeline, (folder / "cut.mp4").c_str(), nullptr, &none),
              IsRefused("cut.mp4"));
  EXPECT_THAT(ft_pipeline_measure(pipeline, (folder / "clip.mp4").c_str(),
                                  Sized(ft_measure_options{.live = 1}), &none),
              IsRefused("live is for"));
  LOG(WARNING) << "Ceres warns like this when a step fails.";
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(CHandProfile, IsCalibratedSavedAndUsed) {
  const synthetic::Clip clip =
      synthetic::WithHand(synthetic::Film({}, 0, 3, 8), synthetic::Potato(), 170);
  const Owned pipeline = TruePipeline();
  Check(ft_pipeline_set_stage(pipeline, FT_ROLE_SCALER, Make(ft_scaler_create)));
  const ft_hand_profile profile = Get(ft_hand_profile_calibrate, Measure(pipeline, nullptr, clip));
  EXPECT_NEAR(profile.hand_length_mm, 170, 17);

  const ScratchFolder folder;
  const std::string path = folder / "hand.json";
  Check(ft_hand_profile_write(&profile, path.c_str()));
  const ft_hand_profile read = Get(ft_hand_profile_read, path.c_str());
  EXPECT_EQ(read.ruler, profile.ruler);

  const Sized known(ft_known_sizes{.hand_profile = &read});
  const Owned result =
      Measure(pipeline, Sized(ft_measure_options{.known = known}), synthetic::WithoutDepth(clip));
  EXPECT_STREQ(Get(ft_scale_get_info, Get(ft_result_get_item, result, 0).scale).source,
               "hand_profile");
  EXPECT_NEAR(ft_result_volume_ml(result) / synthetic::Potato().VolumeMl(), 1, 0.05);
}

}  // namespace
}  // namespace foodtrack::capi
