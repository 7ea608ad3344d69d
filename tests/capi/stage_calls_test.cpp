#include "capi/support.h"
#include "support/sample.h"

namespace foodtrack::capi {
namespace {

TEST(CStages, MeasureWhenCalledOneByOne) {
  const Owned tracking = Make(ft_pose_tracker_start, Make(ft_pose_tracker_create));
  for (const Keyframe& keyframe : synthetic::Film({}, 0, 3.5, 10)) {
    Check(ft_pose_tracker_push(tracking, FrameOf(keyframe)));
  }
  const double* sights = nullptr;
  size_t count = 0;
  Check(ft_pose_tracker_get_sights(tracking, &sights, &count));
  ASSERT_GT(count, 0);
  EXPECT_NEAR(Eigen::Vector3d(sights + 3 * (count - 1)).norm(), 1, 1e-6);
  const Owned states = Make(ft_trajectory_list_create);
  Check(ft_pose_tracker_finish(tracking, states));
  EXPECT_THAT(ft_pose_tracker_finish(tracking, states), IsRefused("finished"));
  ASSERT_EQ(ft_trajectory_list_size(states), 1);
  EXPECT_EQ(ft_trajectory_list_at(states, 1), nullptr);

  const ft_trajectory* trajectory = ft_trajectory_list_at(states, 0);
  const ft_frame_list* keyframes = ft_trajectory_keyframes(trajectory);
  EXPECT_GT(Get(ft_trajectory_get_info, trajectory).tracked_frames, 25);
  ASSERT_GT(ft_trajectory_point_count(trajectory), 0);
  const ft_point point = Get(ft_trajectory_get_point, trajectory, 0);
  const ft_sighting sighting = Get(ft_trajectory_get_sighting, trajectory, 0, 0);
  Eigen::Matrix<double, 4, 4, Eigen::RowMajor> pose;
  Check(ft_frame_get_object_pose(ft_frame_list_at(keyframes, sighting.keyframe), pose.data()));
  const Eigen::Vector2d pixel =
      synthetic::Shot().camera.Project(Rigid3d(pose) * Eigen::Vector3d(point.position));
  EXPECT_LT((pixel - Eigen::Vector2d(sighting.pixel)).norm(), 4);

  const Owned depths = Make(ft_depth_list_create, 0);
  Check(ft_depth_estimator_estimate(Make(ft_depth_estimator_create_stereo), keyframes, depths));
  ASSERT_EQ(ft_depth_list_size(depths), ft_frame_list_size(keyframes));
  int with_depth = 0;
  for (size_t i = 0; i < ft_depth_list_size(depths); ++i) {
    Sized<ft_depth> depth;
    Check(ft_depth_list_get(depths, i, &depth, nullptr));
    with_depth += depth.data != nullptr && depth.unit == FT_DEPTH_TRACKER;
  }
  EXPECT_GT(with_depth, 0);

  const Owned surface = Make(ft_surface_create);
  Check(ft_reconstructor_reconstruct(Make(ft_reconstructor_create), trajectory, depths, surface));
  Sized<ft_mesh> mesh;
  Sized<ft_surface_info> info;
  Check(ft_surface_get(surface, &mesh, &info));
  EXPECT_GT(info.seen_fraction, 0.5);

  const Owned scale = Make(ft_scale_create);
  Check(ft_scaler_estimate(Make(ft_scaler_create), trajectory, mesh, nullptr, scale));
  double volume_ml = 0;
  Check(ft_mesh_volume_ml(mesh, Get(ft_scale_get_info, scale).meters_per_unit, &volume_ml));
  EXPECT_NEAR(volume_ml / synthetic::Potato().VolumeMl(), 1, 0.06);
}

TEST(CStages, FindHandsAndAMaskInARealFrame) {
  const Owned frame = Make(ft_recording_next, Make(ft_recording_open, SampleFolder().c_str()));
  const Owned hands = Make(ft_hand_detector_start, Make(ft_hand_detector_create, nullptr));
  Check(ft_hand_detector_push(hands, frame));
  EXPECT_GE(Get(ft_frame_get_info, frame).hand_count, 1);

  Keyframe potato = ShortClip()[0];
  potato.frame.mask.reset();
  const double box_px[] = {40, 30, 120, 90};
  const Owned run = Make(ft_segmenter_start, Make(ft_segmenter_create, nullptr),
                         Sized(ft_target{.box_px = box_px}));
  const Owned done = Make(ft_frame_list_create);
  Check(ft_segmenter_push(run, FrameOf(potato), done));
  if (ft_frame_list_size(done) == 0) Check(ft_segmenter_finish(run, done));
  const ft_mask mask = Get(ft_frame_get_mask, ft_frame_list_at(done, 0));
  EXPECT_EQ(mask.data[60 * mask.stride + 80], FT_LABEL_FOOD);
  EXPECT_EQ(mask.data[0], FT_LABEL_BACKGROUND);
}

TEST(CStages, RefuseAStageOfAnotherKind) {
  const Owned scaler = Make(ft_scaler_create);
  ft_stage_run* none = nullptr;
  EXPECT_THAT(ft_pose_tracker_start(scaler, &none), IsRefused("is a scaler, but a pose tracker"));
  EXPECT_THAT(ft_pipeline_set_stage(TruePipeline(), FT_ROLE_SEGMENTER, scaler),
              IsRefused("is a scaler"));
  EXPECT_THAT(ft_pipeline_set_stage(TruePipeline(), 0, scaler), IsRefused("role is 0"));
  const Owned run = Make(ft_pose_tracker_start, Make(ft_pose_tracker_create));
  EXPECT_THAT(ft_hand_detector_push(run, FrameOf(ShortClip()[0])), IsRefused("is a pose tracker"));
}

TEST(CStages, SurviveInputThatLacksWhatTheyNeed) {
  Keyframe bare = ShortClip()[0];
  bare.frame.mask.reset();
  const Owned frames = Make(ft_frame_list_create);
  const Owned empty = Make(ft_trajectory_create, frames, nullptr);
  const Owned tracking = Make(ft_pose_tracker_start, Make(ft_pose_tracker_create));
  for (int i = 0; i < 8; ++i) {
    const Owned frame = FrameOf(bare);
    if (i % 2 == 0) SetTruePose(frame);
    Check(ft_frame_list_add(frames, frame));
    Check(ft_pose_tracker_push(tracking, frame));
  }
  const Owned states = Make(ft_trajectory_list_create);
  Check(ft_pose_tracker_finish(tracking, states));
  EXPECT_EQ(ft_trajectory_list_size(states), 0);

  const Owned depths = Make(ft_depth_list_create, 0);
  Check(ft_depth_estimator_estimate(Make(ft_depth_estimator_create_stereo), frames, depths));
  EXPECT_EQ(ft_depth_list_size(depths), 8);
  ft_trajectory* none = nullptr;
  EXPECT_THAT(ft_trajectory_create(frames, nullptr, &none), IsRefused("lacks a mask"));
  EXPECT_THAT(
      ft_trajectory_add_point(empty, Sized(ft_point{.sighting_count = 1}), Sized<ft_sighting>()),
      IsRefused("no keyframe 0"));

  const Owned surface = Make(ft_surface_create);
  const Owned reconstructor = Make(ft_reconstructor_create);
  EXPECT_EQ(ft_reconstructor_reconstruct(reconstructor, empty, depths, surface),
            FT_ERROR_BAD_INPUT);
  Check(ft_reconstructor_reconstruct(reconstructor, empty, nullptr, surface));
  Sized<ft_mesh> nothing;
  Check(ft_surface_get(surface, &nothing, nullptr));

  const Owned scale = Make(ft_scale_create);
  const Owned scaler = Make(ft_scaler_create);
  EXPECT_THAT(ft_scaler_estimate(scaler, empty, nothing, nullptr, scale),
              IsRefused("no triangles"));
  Check(ft_scaler_estimate(scaler, empty, Sized(MeshOf(TrueMesh())), nullptr, scale));
  EXPECT_EQ(Get(ft_scale_get_info, scale).evidence_count, 0);
}

}  // namespace
}  // namespace foodtrack::capi
