foodtrack_module(models foodtrack_core CURL::libcurl OpenSSL::Crypto ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/HandModels.cmake)
target_compile_definitions(foodtrack_models PRIVATE ${hand_model_definitions})
