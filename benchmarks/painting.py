"""A picture with smooth light and fine detail, which no NES could show as it is."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.floating]

WIDTH, HEIGHT, HORIZON = 768, 720, 450
SKY = (24, 30, 96), (110, 60, 150), (236, 110, 90), (255, 205, 120)
HILLS = ((126, 72, 130), 150), ((70, 48, 110), 100), ((30, 62, 66), 55)


def sunset() -> Image.Image:
    rng, (y, x) = np.random.default_rng(3), np.indices((HEIGHT, WIDTH))

    def noise(across: int, down: int) -> Field:
        coarse = Image.fromarray(rng.random((down, across), np.float32))
        return np.array(coarse.resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC), np.float32) - 0.5

    def mixed(picture: Field, colour: tuple[int, ...], share: Field) -> Field:
        return np.asarray(picture + (np.array(colour) - picture) * share.clip(0, 1)[..., None])

    stops = np.linspace(0, HORIZON, len(SKY))
    picture: Field = np.dstack([np.interp(y, stops, channel) for channel in np.array(SKY).T])
    picture = mixed(picture, (255, 190, 190), 3 * (noise(5, 24) + noise(16, 60) / 2 - 0.25))
    from_sun = np.hypot(x - 480, y - 290)
    picture = mixed(
        mixed(picture, (255, 220, 140), 0.8 - from_sun / 220), (255, 252, 230), 56 - from_sun
    )
    for colour, height in HILLS:
        ridge = HORIZON - height * (0.8 + noise(7, 1) + noise(24, 1) / 3 + noise(90, 1) / 8)
        picture = mixed(picture, colour, y - ridge)
    source = (2 * HORIZON - y + 40 * noise(12, 160)).astype(int).clip(0, HORIZON - 1)
    water = mixed(picture[source, x], (20, 70, 130), 0.3 + (y - HORIZON) / 500)
    picture = np.where((y < HORIZON)[..., None], picture, water)
    bank = HEIGHT - 170 + x * 0.45 + 60 * noise(120, 1)
    picture = mixed(picture, (24, 84, 30), y - bank) + ((y > bank) * 70 * noise(200, 40))[..., None]
    return Image.fromarray(picture.clip(0, 255).astype(np.uint8))
