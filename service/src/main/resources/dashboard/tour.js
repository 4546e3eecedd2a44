// The demo's controls, each with a word on what to watch.
import { get, post } from './api.js';
import { button, h, patch, toast } from './dom.js';
import { sentence } from './format.js';

export function tourCard() {
  const card = h('section.card', { id: 'tour' });
  let hint = 'Orders are flowing through real agents and a real ZooKeeper. Disturb them, and watch the map.';

  const control = (text, route, body, watch, properties) =>
    button(text, async () => {
      try {
        const state = await post(`demo/${route}`, body);
        hint = watch;
        render(state);
      } catch (error) {
        toast(`${sentence(error.message)}.`, true);
      }
    }, properties);

  function render({ strategy, jammed }) {
    const use = (text, watch) => control(text, 'settings', { strategy: text.toUpperCase() }, watch, { 'aria-pressed': strategy === text.toUpperCase() });
    patch(card,
      h('.row',
        h('h2', 'Demo'),
        control('Add an agent', 'add', {}, 'Only the newcomer’s share moves. Each old owner stores its checkpoint before the new one starts.', { class: 'primary' }),
        control('Stop one', 'stop', {}, 'A clean stop hands everything over at once. With fewer than three agents the lag grows.'),
        control('Crash one', 'crash', {}, 'It told nobody. Its leases run out in 4 seconds; only then do the others take over.'),
        jammed
          ? control('Repair the partition', 'settings', { jammed: false }, 'The partition goes on with the event that failed, and catches up.')
          : control('Break a partition', 'settings', { jammed: true }, 'Every event of one partition now fails. Press n to jump to it, and see why.'),
        h('span.grow'),
        h('.switch', { role: 'group', 'aria-label': 'Strategy' },
          use('Greedy', 'Greedy agents take their whole share at once. Add one to see.'),
          use('Balanced', 'Balanced agents take one partition per cycle, and the old owners work on meanwhile. Add one to see.'))),
      h('p.muted', { 'aria-live': 'polite' }, hint));
  }

  get('demo').then(render, error => toast(`${sentence(error.message)}.`, true));
  return card;
}
