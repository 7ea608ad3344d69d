foodtrack_module(io foodtrack_core PkgConfig::FFmpeg)
