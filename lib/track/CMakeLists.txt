foodtrack_module(track foodtrack_view Ceres::ceres opencv_video opencv_features2d opencv_calib3d)
