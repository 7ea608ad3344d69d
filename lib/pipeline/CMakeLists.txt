foodtrack_module(pipeline foodtrack_view foodtrack_hands foodtrack_segment foodtrack_track foodtrack_depth
                 foodtrack_reconstruct foodtrack_mesh foodtrack_scale ATen opencv_imgcodecs ${OPENMP_LIBRARY})
