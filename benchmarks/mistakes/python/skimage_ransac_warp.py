import numpy as np
from skimage import measure, transform

source = np.random.default_rng(0).uniform(0, 100, (40, 2))
truth = transform.SimilarityTransform(scale=1.2, rotation=0.1, translation=(5, -3))
target = truth(source)
target[:5] += 40
model, inliers = measure.ransac((source, target), transform.SimilarityTransform, min_samples=3, residual_threshold=1, max_trials=100, rng=0)
warped = transform.warp(np.eye(50), model.inverse, output_shape=(60, 60), order=1, preserve_range=True)

assert inliers.sum() == 35
assert np.isclose(model.scale, 1.2)
assert warped.shape == (60, 60)
