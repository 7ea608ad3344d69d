#pragma once

#include <filesystem>

namespace foodtrack {

/// The folder of the models that come with the library, wherever that has been moved to.
std::filesystem::path InstalledModelsFolder();

}  // namespace foodtrack
