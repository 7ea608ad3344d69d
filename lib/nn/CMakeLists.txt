foodtrack_module(nn ATen nlohmann_json::nlohmann_json)
