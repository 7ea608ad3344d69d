foodtrack_module(core Eigen3::Eigen fmt::fmt opencv_core opencv_imgproc)
