import assert from 'node:assert/strict';
import * as THREE from 'three';

const scene = new THREE.Scene();
const cube = new THREE.Mesh(new THREE.BoxGeometry(2, 2, 2), new THREE.MeshStandardMaterial({ color: 0xff0000, roughness: 0.5 }));
scene.add(cube, new THREE.AmbientLight(0xffffff, 0.5));
const camera = new THREE.PerspectiveCamera(60, 1, 0.1, 100);
camera.position.set(0, 0, 5);
camera.lookAt(0, 0, 0);
camera.updateMatrixWorld();
const raycaster = new THREE.Raycaster();
raycaster.setFromCamera(new THREE.Vector2(0, 0), camera);
const [hit] = raycaster.intersectObjects(scene.children, true);
assert.equal(hit.object, cube);
assert.ok(Math.abs(hit.distance - 4) < 1e-6);
assert.equal(cube.material.color.getHexString(), 'ff0000');
