import assert from 'node:assert/strict';
import { configure, flow, flowResult, makeObservable, observable, when } from 'mobx';

configure({ enforceActions: 'always' });
class Users {
  state = 'idle';
  list = [];
  constructor() { makeObservable(this, { state: observable, list: observable.shallow, load: flow }); }
  *load() {
    this.state = 'loading';
    this.list = yield Promise.resolve([{ name: 'Ada' }]);
    this.state = 'done';
  }
}
const users = new Users();
await Promise.all([when(() => users.state === 'done', { timeout: 1000 }), flowResult(users.load())]);
assert.equal(users.list[0].name, 'Ada');
