#pragma once

/// Marks what libfoodtrack exports; every other symbol is hidden.
#define FOODTRACK_EXPORT __attribute__((visibility("default")))
