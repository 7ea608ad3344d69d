foodtrack_module(depth foodtrack_view ATen)
