foodtrack_test(mesh foodtrack_mesh)
