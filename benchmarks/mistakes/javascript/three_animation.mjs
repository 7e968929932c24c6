import assert from 'node:assert/strict';
import { AnimationClip, AnimationMixer, LoopOnce, Object3D, VectorKeyframeTrack } from 'three';

const object = new Object3D();
const clip = new AnimationClip('slide', 2, [new VectorKeyframeTrack('.position', [0, 2], [0, 0, 0, 10, 0, 0])]);
const mixer = new AnimationMixer(object);
const action = mixer.clipAction(clip).setLoop(LoopOnce, 1);
action.clampWhenFinished = true;
action.play();
mixer.update(1);
assert.equal(object.position.x, 5);
mixer.update(2);
assert.equal(object.position.x, 10);
assert.equal(action.isRunning(), false);
