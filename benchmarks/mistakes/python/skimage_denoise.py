import numpy as np
from skimage import color, exposure, metrics, restoration, transform, util

clean = np.full((64, 64, 3), 0.2)
clean[16:48, 16:48] = (0.8, 0.5, 0.3)
noisy = util.random_noise(clean, mode="gaussian", var=0.01, rng=1)
denoised = restoration.denoise_tv_chambolle(noisy, weight=0.15, channel_axis=-1)
before = metrics.structural_similarity(clean, noisy, data_range=1.0, channel_axis=-1)
after = metrics.structural_similarity(clean, denoised, data_range=1.0, channel_axis=-1)
small = transform.rescale(denoised, 0.5, anti_aliasing=True, channel_axis=-1)
gray = util.img_as_ubyte(exposure.equalize_adapthist(color.rgb2gray(small), clip_limit=0.03))

assert after > before
assert gray.shape == (32, 32) and gray.dtype == np.uint8
