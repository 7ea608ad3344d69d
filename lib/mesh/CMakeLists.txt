foodtrack_module(mesh foodtrack_core)
target_link_libraries(foodtrack_mesh PRIVATE foodtrack_io $<$<BOOL:${FOODTRACK_WITH_CGAL}>:CGAL::CGAL>
                                             assimp::assimp nlohmann_json::nlohmann_json)

if(FOODTRACK_WITH_CGAL)
  set(solidify SolidifyAny)
else()
  set(solidify SolidifyClosed)
  set_source_files_properties(cgal.cpp compare.cpp holes.cpp orient.cpp separate.cpp solidify_any.cpp survey.cpp
                              unite.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
set_source_files_properties(repair.cpp PROPERTIES COMPILE_DEFINITIONS FOODTRACK_SOLIDIFY=${solidify})
