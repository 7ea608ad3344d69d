find_package(httplib REQUIRED)
foodtrack_test(models foodtrack_models httplib::httplib)
set_source_files_properties(mock_hub.cpp PROPERTIES COMPILE_OPTIONS -O0) # Optimising httplib is slow.
