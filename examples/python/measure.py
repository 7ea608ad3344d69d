"""Measures a recording, or the sample, and saves its mesh: measure.py [INPUT]"""

import sys

import foodtrack

path = sys.argv[1] if len(sys.argv) > 1 else foodtrack.sample_path()

result = foodtrack.measure(path)  # Or measure(path, length_mm=135)
if result.mesh:
    print(result.volume_ml, result.volume_interval_ml)
    result.mesh.write("food.glb")
else:
    print(result.status, result.message)
