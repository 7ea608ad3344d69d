#pragma once

namespace foodtrack {

/// Stops OpenCV, and Ceres through glog, from writing warnings to standard error. Each has only one
/// switch, for the whole process, so it is set once. A program that has set glog up keeps its own.
void SilenceDependencies();

}  // namespace foodtrack
