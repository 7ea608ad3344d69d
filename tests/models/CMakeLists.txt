find_package(httplib REQUIRED)
foodtrack_test(models foodtrack_models httplib::httplib)
