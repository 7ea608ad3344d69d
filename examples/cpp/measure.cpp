// Measures the recording that is named on the command line.
#include <foodtrack/pipeline.h>

#include <exception>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::cerr << "Usage: cpp_measure RECORDING\n";
    return 2;
  }
  const foodtrack::Pipeline pipeline(foodtrack::DefaultStages());
  const foodtrack::Result result = pipeline.Measure(*foodtrack::OpenRecording(argv[1]));
  if (result.status != foodtrack::Status::kOk) {
    std::cerr << result.message << '\n';
    return 1;
  }
  const foodtrack::ShapeState& whole = result.items[0].states[0];
  std::cout << whole.volume_ml << " mL (" << whole.volume_interval_ml.low << " to "
            << whole.volume_interval_ml.high << ")\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
