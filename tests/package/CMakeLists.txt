set(build FOODTRACK_BUILD=${PROJECT_BINARY_DIR} FOODTRACK_LIBDIR=${CMAKE_INSTALL_LIBDIR})
foodtrack_script_test(Package.WorksAfterItIsMoved package_test ${build})
foodtrack_script_test(Docs.QuoteTheExamples snippets_test)
