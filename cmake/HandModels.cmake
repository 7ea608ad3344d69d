# Takes the two hand models out of Google's mediapipe wheel and puts them beside the library, in the
# build tree and when installed. Sets hand_model_definitions, which tell lib/models what to expect.

set(FOODTRACK_MEDIAPIPE_WHEEL "" CACHE FILEPATH "A mediapipe 0.10.21 wheel, to build without pip")

set(hand_models_name foodtrack-models)
set(hand_models_dir ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${hand_models_name})
set(palm_detection_sha256 1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54)
set(hand_landmark_sha256 11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3)

function(foodtrack_place_hand_models)
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/mediapipe)
  set(wheel "")
  foreach(model IN LISTS ARGN)
    set(path ${hand_models_dir}/${model}_full.tflite)
    if(NOT EXISTS ${path})
      if(NOT wheel)
        foodtrack_get_wheel(mediapipe 0.10.21 ${scratch} wheel)
      endif()
      set(member mediapipe/modules/${model}/${model}_full.tflite)
      file(ARCHIVE_EXTRACT INPUT ${wheel} DESTINATION ${scratch} PATTERNS ${member} */LICENSE)
      file(GLOB licence ${scratch}/*.dist-info/LICENSE)
      file(COPY ${licence} ${scratch}/${member} DESTINATION ${hand_models_dir})
    endif()
    file(SHA256 ${path} sha256)
    if(NOT sha256 STREQUAL ${model}_sha256)
      file(REMOVE ${path})
      message(FATAL_ERROR "${path} had SHA-256 ${sha256}, expected ${${model}_sha256}. "
                          "It was removed: configure again.")
    endif()
  endforeach()
  file(REMOVE_RECURSE ${scratch})
endfunction()

foodtrack_place_hand_models(palm_detection hand_landmark)
install(DIRECTORY ${hand_models_dir} DESTINATION ${CMAKE_INSTALL_LIBDIR})

set(hand_model_definitions
    FOODTRACK_HAND_MODELS_FOLDER="${hand_models_name}"
    FOODTRACK_PALM_DETECTION_SHA256="${palm_detection_sha256}"
    FOODTRACK_HAND_LANDMARK_SHA256="${hand_landmark_sha256}")
