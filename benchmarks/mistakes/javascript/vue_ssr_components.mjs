import assert from 'node:assert/strict';
import { createSSRApp, defineComponent, h, inject, useId } from 'vue';
import { renderToString } from 'vue/server-renderer';

const Field = defineComponent({
  props: { label: { type: String, required: true } },
  setup(props, { slots }) {
    const id = useId();
    const theme = inject('theme');
    return () => h('label', { for: id, class: theme }, [props.label, slots.default?.()]);
  },
});
const app = createSSRApp({ render: () => h(Field, { label: 'Name' }, () => h('b', '*')) });
app.provide('theme', 'dark');
app.config.idPrefix = 'form';
const html = await renderToString(app);
assert.match(html, /class="dark"/);
assert.match(html, /for="form-/);
