foodtrack_test(cli FoodTrack::foodtrack fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(cli_test foodtrack_cli)
target_compile_definitions(cli_test PRIVATE FOODTRACK_COMMAND="$<TARGET_FILE:foodtrack_cli>")
