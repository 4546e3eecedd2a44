// Partitions in words: the filters, the list, and everything about the chosen one.
import { partitionActions } from './actions.js';
import { agentName } from './agents.js';
import { button, cardHead, h, table } from './dom.js';
import { ago, count, duration, NONE, plural, sentence } from './format.js';
import { markIcon } from './marks.js';
import { conditionOf, CONDITIONS, label } from './model.js';
import { choose, toggle } from './route.js';

const PAGE = 25;
const TONES = { stalled: 'bad', unowned: 'bad', failing: 'bad', moving: 'busy', paused: 'plain' };

export const conditionBadge = condition => TONES[condition] && h(`span.badge.${TONES[condition]}`, markIcon(condition), condition);

export function filterChips(group, choices) {
  const chip = name =>
    button([markIcon(name), `${count(group.counts[name])} ${name}`], () => toggle('show', name), {
      class: group.counts[name] > 0 ? 'chip' : 'chip none',
      'aria-pressed': choices.get('show') === name,
    });
  const agent = choices.get('agent');
  return [
    Object.keys(TONES).map(chip),
    agent && button([agentName(group, agent), '×'], () => choose({ agent: null }), { class: 'chip', 'aria-pressed': true }),
  ];
}

export function partitionsCard(group, filter, selected, choices) {
  // A list that kept sorting itself by lag could not be read, so that order has to be asked for.
  const byLag = choices.get('sort') === 'lag';
  const notable = partition => TONES[conditionOf(partition)];
  const ordered = byLag
    ? group.worstFirst.toSorted((a, b) => b.lagEvents - a.lagEvents)
    : group.worstFirst.filter(notable).concat(group.partitions.filter(partition => !notable(partition)));
  const matches = filter ? ordered.filter(filter) : ordered;
  const pages = Math.ceil(matches.length / PAGE);
  const page = Math.max(1, Math.min(pages, parseInt(choices.get('page')) || 1));
  const turn = (text, to, name) => button(text, () => choose({ page: to }), { disabled: to < 1 || to > pages, 'aria-label': name });
  const lag = group.lagEvents !== null;
  return [
    cardHead(filter ? `${plural(matches.length, 'partition')} found` : 'Partitions',
      h('.row',
        lag && button('Most lag first', () => toggle('sort', 'lag'), { class: 'chip', 'aria-pressed': byLag }),
        pages > 1 && [h('span.muted', `${count(page)} of ${count(pages)}`), turn('‹', page - 1, 'Previous page'), turn('›', page + 1, 'Next page')])),
    matches.length === 0
      ? h('p.empty', filter ? ['Nothing matches. ', button('Show all', () => choose({ q: null, show: null, agent: null }))] : 'This group has no partitions yet.')
      : table(['Partition', 'Owner', 'Checkpoint', lag && ' Lag', 'Why it is here'],
        matches.slice((page - 1) * PAGE, page * PAGE).map(partition => row(group, partition, partition === selected, lag))),
  ];
}

function row(group, partition, chosen, lag) {
  return h(chosen ? 'tr.pick.chosen' : 'tr.pick', { onclick: () => choose({ p: partition.partition }) },
    h('td', h('.inline', h('button.bare.name.clip', { type: 'button' }, label(partition)), conditionBadge(conditionOf(partition)))),
    h('td', agentName(group, partition.owner)),
    h('td', h('code.clip', partition.checkpoint ?? NONE)),
    lag && h('td.number.lag', count(partition.lagEvents)),
    h('td.muted.wide', h('span.clip', { title: partition.reason }, partition.reason)));
}

export function detailCard(group, partition) {
  const fact = (name, ...value) => [h('dt', name), h('dd', { 'data-fact': name }, value)];
  const { checkpoint, checkpointedAtMillis, lagEvents, lagSeconds, pinnedTo } = partition;
  const conditions = Object.keys(TONES).filter(name => CONDITIONS[name](partition));
  return [
    cardHead(`Partition ${label(partition)}`, button('×', () => choose({ p: null }), { class: 'quiet', 'aria-label': 'Close' })),
    conditions.length > 0 && h('.row.chips', conditions.map(conditionBadge)),
    partition.error !== null && h('pre.failure', partition.error),
    h('dl.facts',
      fact('Why here', sentence(partition.reason)),
      fact('Owner', agentName(group, partition.owner)),
      fact('Target', agentName(group, partition.target)),
      pinnedTo !== null && fact('Pinned to', pinnedTo, partition.pinStrict && ', strictly'),
      fact('Token', String(partition.fencingToken)),
      fact('Checkpoint', checkpoint === null ? h('span.muted', 'none yet') : h('code', checkpoint),
        checkpoint !== null && checkpointedAtMillis !== null && h('p.muted', `stored ${ago(checkpointedAtMillis)}`)),
      fact('Lag', lagEvents === null ? h('span.muted', 'not reported') : plural(lagEvents, 'event'), lagSeconds > 0 && `, the oldest ${duration(lagSeconds)} old`)),
    partitionActions(group, partition),
  ];
}
