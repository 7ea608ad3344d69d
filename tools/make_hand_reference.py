"""Stores the joints that MediaPipe itself finds in the sample, for tests/hands.

Needs mediapipe 0.10.21:

    python tools/make_hand_reference.py examples/sample/rgb.mp4 > tests/hands/reference.txt

Each line is a hand: the frame's index, then x, y and z of its 21 joints in pixels.
"""

import argparse

import cv2
import mediapipe

FRAMES = (0, 45, 90, 165)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video")
    video = cv2.VideoCapture(parser.parse_args().video)
    detector = mediapipe.solutions.hands.Hands(static_image_mode=True)
    for index in range(max(FRAMES) + 1):
        _, bgr = video.read()
        if index not in FRAMES:
            continue
        height, width, _ = bgr.shape
        found = detector.process(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
        for hand in found.multi_hand_landmarks:
            joints = [(p.x * width, p.y * height, p.z * width) for p in hand.landmark]
            print(index, *(f"{value:.2f}" for joint in joints for value in joint))


if __name__ == "__main__":
    main()
