// What an operator can do, as buttons. A reader gets none.
import { canChange, groupPath, post, send } from './api.js';
import { button, h, table, toast } from './dom.js';
import { count, NONE, plural, sentence } from './format.js';
import { label } from './model.js';
import { checkbox, confirmChange, field } from './preview.js';
import { groupLink } from './route.js';
import { flows } from './timeline.js';

/** A button for a change of the plan, which the service previews as a list of moves. */
function order(group, route, text, title, about, body, fields = () => []) {
  const path = `${groupPath(group.name)}/${route}`;
  const preview = async values => {
    const { changed, moves, warning } = await post(`${path}?dryRun=true`, body(values));
    return [
      h('h3', !changed ? 'It is like that already' : moves.length ? `${plural(moves.length, 'partition')} will move` : 'Nothing will move'),
      flows(group, moves, 10),
      warning && h('p.warning', `${sentence(warning)}.`),
    ];
  };
  const apply = async values => {
    const { operation, moves } = await post(path, body(values));
    return `Done: ${operation}. ${moves.length ? `Moving ${plural(moves.length, 'partition')}.` : 'Nothing moves.'}`;
  };
  return button(text, () => confirmChange({ title, about, verb: text, fields: fields(), preview, apply }));
}

export function agentAction(group, agent) {
  return group.settings.drained.includes(agent)
    ? order(group, 'undrain', 'Undrain', `Undrain ${agent}`, 'It gets its share again.', () => ({ agent }))
    : order(group, 'drain', 'Drain', `Drain ${agent}`, 'Its partitions are handed over in order, and it gets no more, even after a restart.', () => ({ agent }));
}

export function partitionActions(group, described) {
  const partition = label(described);
  const simple = (route, about) => order(group, route, sentence(route), `${sentence(route)} partition ${partition}`, about, () => ({ partition }));
  const agents = () => [...new Set(group.agents.map(agent => agent.id))].map(id => h('option', { selected: id === described.owner }, id));
  return canChange() && h('.buttons.left',
    described.paused ? simple('resume', 'It gets an owner again, who goes on from its checkpoint.') : simple('pause', 'Its work stops until it is resumed.'),
    described.owner !== null && simple('release', 'Its owner hands it to another agent.'),
    described.pinnedTo !== null
      ? simple('unpin', 'It may move again.')
      : order(group, 'pin', 'Pin', `Pin partition ${partition}`, 'It stays on one agent. While that agent is gone, another works it.',
        ({ agent, strict }) => ({ partition, agent, strict: Boolean(strict) }),
        () => [h('label', 'Agent', h('select', { name: 'agent', required: true }, agents())), checkbox('Strictly: leave it unworked while that agent is gone', 'strict')]),
    button('Set checkpoint', () => setCheckpoint(group, partition)),
    described.name !== null && order(group, 'remove', 'Remove', `Remove partition ${partition}`, 'It is released in order. Its checkpoint is kept in case it returns.', () => ({ names: [partition] })));
}

export function groupActions(group) {
  const { name, settings } = group;
  const seconds = (text, key) => field(text, { name: key, type: 'number', min: 0, step: 'any', value: settings[key] / 1000 });
  return h('.row', canChange() && [
    settings.frozen
      ? order(group, 'unfreeze', 'Unfreeze', `Unfreeze ${name}`, 'The shares are evened out again.', () => ({}))
      : order(group, 'freeze', 'Freeze', `Freeze ${name}`, 'Nothing moves for fairness any more. Failover and your own orders still move partitions.', () => ({})),
    settings.named
      ? order(group, 'add', 'Add partitions', `Add partitions to ${name}`, 'A name that was removed finds its checkpoint again.',
        ({ names }) => ({ names: names.split(/\r?\n/).filter(Boolean) }),
        () => h('label', 'Names, one on each line', h('textarea', { name: 'names', required: true, rows: 4 })))
      : !settings.stream && order(group, 'resize', 'Resize', `Resize ${name}`, 'Partitions that go are released in order, and keep their checkpoints.',
        ({ partitions }) => ({ partitions: +partitions }),
        () => field('Partitions', { name: 'partitions', type: 'number', value: group.partitions.length })),
    order(group, 'delays', 'Set delays', `Delays of ${name}`, 'They keep a rolling deploy calm. Zero turns one off.',
      values => ({ restartGraceMillis: Math.round(values.restartGraceMillis * 1000), settleDelayMillis: Math.round(values.settleDelayMillis * 1000) }),
      () => [seconds('Seconds that a departed agent’s share waits for its return', 'restartGraceMillis'), seconds('Seconds of quiet before shares are evened out', 'settleDelayMillis')]),
    button('Set checkpoints', () => setCheckpoint(group, null)),
    group.agents.every(agent => agent.state === 'SILENT') && button('Delete', () => deleteGroup(name)),
  ], button('Copy link', copyLink));
}

function setCheckpoint(group, partition) {
  const { name, settings } = group;
  const path = `${groupPath(name)}/checkpoints`;
  confirmChange({
    title: partition === null ? `Set all checkpoints of ${name}` : `Set the checkpoint of partition ${partition}`,
    about: 'The work stops for a moment, and goes on after the new position. Going back repeats work; going forward skips it.',
    verb: 'Set',
    danger: true,
    fields: field(settings.stream ? 'earliest, latest, a position, or a time such as 2027-01-02T10:00:00Z' : 'The new checkpoint, or earliest for none', { name: 'to' }),
    preview: async ({ to }) => {
      const { partitions } = await post(`${path}?dryRun=true`, { partition, to });
      const row = change => h('tr', h('td', label(group.find(change.partition) ?? change)), h('td', h('code.clip', change.from ?? NONE)), h('td', h('code.clip', change.to ?? NONE)));
      return [table(['Partition', 'From', 'To'], partitions.slice(0, 5).map(row)), partitions.length > 5 && h('p.muted', `and ${count(partitions.length - 5)} more`)];
    },
    apply: async ({ to }) => `Set ${plural((await post(path, { partition, to })).partitions.length, 'checkpoint')}.`,
  });
}

export function createGroup() {
  confirmChange({
    title: 'New group',
    about: 'The number of partitions is the most agents that can work at once.',
    verb: 'Create',
    fields: [field('Name', { name: 'name' }), field('Partitions', { name: 'partitions', type: 'number', value: 16 })],
    apply: async ({ name, partitions }) => {
      await post('groups', { name, partitions: +partitions });
      location.hash = groupLink(name);
      return `Created ${name}.`;
    },
  });
}

function deleteGroup(name) {
  confirmChange({
    title: `Delete ${name}`,
    about: 'Its checkpoints and history are deleted with it. This cannot be undone.',
    verb: 'Delete',
    danger: true,
    fields: field('Type the group’s name to confirm', { name: 'name', pattern: name.replaceAll('.', '\\.') }),
    apply: async () => {
      await send('DELETE', groupPath(name));
      location.hash = '#/';
      return `Deleted ${name}.`;
    },
  });
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    toast('Copied a link to exactly this view.');
  } catch {
    toast('The browser would not copy. Its address bar holds the link.', true);
  }
}
