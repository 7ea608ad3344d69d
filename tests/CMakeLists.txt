find_package(GTest REQUIRED)
include(GoogleTest)

foodtrack_add_subfolders()
