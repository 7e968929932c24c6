import assert from 'node:assert/strict';
import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

const geometry = mergeGeometries([new THREE.BoxGeometry(), new THREE.BoxGeometry().translate(0, 1, 0)]);
const mesh = new THREE.InstancedMesh(geometry, new THREE.MeshBasicMaterial(), 3);
for (let i = 0; i < mesh.count; i++) {
  mesh.setMatrixAt(i, new THREE.Matrix4().makeTranslation(i * 2, 0, 0));
  mesh.setColorAt(i, new THREE.Color().setHSL(i / 3, 1, 0.5));
}
mesh.instanceMatrix.needsUpdate = true;
const size = new THREE.Box3().setFromObject(mesh).getSize(new THREE.Vector3());
assert.equal(geometry.getAttribute('position').count, 48);
assert.deepEqual(size.toArray(), [5, 2, 1]);
