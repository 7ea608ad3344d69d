foodtrack_script_test(Abi.Holds abi_test FOODTRACK_C_LIBRARY=$<TARGET_FILE:foodtrack_c>)

# The script builds the client too, but without the preset's sanitizers.
add_executable(frozen_client client.c)
target_include_directories(frozen_client BEFORE PRIVATE frozen)
target_link_libraries(frozen_client PRIVATE FoodTrack::c)
add_test(NAME Abi.FrozenClientRuns COMMAND frozen_client)
