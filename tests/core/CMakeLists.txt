foodtrack_test(core foodtrack_core)
