import numpy as np
from skimage import draw, filters, measure, morphology, segmentation

image = np.zeros((100, 100))
for centre, radius in [((30, 30), 12), ((70, 65), 16), ((10, 85), 2)]:
    image[draw.disk(centre, radius, shape=image.shape)] = 1
smooth = filters.gaussian(image, sigma=1)
mask = smooth > filters.threshold_otsu(smooth)
mask = morphology.closing(mask, morphology.footprint_rectangle((3, 3)))
mask = morphology.remove_small_objects(mask, min_size=50)
labels = measure.label(segmentation.clear_border(mask), connectivity=2)
regions = measure.regionprops(labels, intensity_image=image)

assert len(regions) == 2
assert np.allclose(regions[0].centroid, (30, 30), atol=0.5)
assert regions[1].axis_major_length > 28 and regions[1].intensity_mean > 0.8
