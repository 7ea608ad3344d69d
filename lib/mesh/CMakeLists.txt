foodtrack_module(mesh foodtrack_core)
target_link_libraries(foodtrack_mesh PRIVATE foodtrack_io CGAL::CGAL assimp::assimp
                                             nlohmann_json::nlohmann_json)
