foodtrack_test(batch FoodTrack::foodtrack fmt::fmt)
