const assert = require('node:assert/strict');
const { text } = require('node:stream/consumers');
const { createSSRApp, onServerPrefetch, ref } = require('vue');
const { renderToNodeStream } = require('vue/server-renderer');

const app = createSSRApp({
  setup() {
    const items = ref([]);
    onServerPrefetch(async () => { items.value = await Promise.resolve(['tea', 'milk']); });
    return { items };
  },
  template: '<ul><Item v-for="item in items" :key="item" :name="item" /></ul>',
});
app.component('Item', { props: ['name'], template: '<li>{{ name }}</li>' });
text(renderToNodeStream(app)).then((html) => {
  assert.match(html, /<li>tea<\/li><li>milk<\/li>/);
});
