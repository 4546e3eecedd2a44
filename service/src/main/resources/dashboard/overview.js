// All groups, those in trouble first.
import { createGroup } from './actions.js';
import { canChange, follow, session } from './api.js';
import { button, h, notice, patch, stateBadge, table } from './dom.js';
import { compact, count, duration, plural, sentence } from './format.js';
import { choice, choose, groupLink } from './route.js';
import { showCurrent, showOffline } from './status.js';

const SHOWN = 300;

const urgency = group => (group.state === 'DEGRADED' ? 2 : group.unowned > 0 ? 1 : 0);

export function showOverview(main, signal) {
  let groups = null;
  const summary = h('p.muted');
  const list = h('.stack', h('p.muted', 'Loading…'));
  const search = h('input', { type: 'search', placeholder: 'Search groups', 'aria-label': 'Search groups', oninput: () => choose({ q: search.value }) });
  main.replaceChildren(
    h('.page-head', h('', h('h1', 'Groups'), summary),
      h('.row', search, canChange() && button('New group', createGroup))),
    list);

  function render() {
    const query = choice('q') ?? '';
    if (search.value !== query) search.value = query;
    if (!groups) return;
    const troubled = groups.filter(urgency).length;
    patch(summary, groups.length > 0 && `${plural(groups.length, 'group')}, ${troubled ? `${count(troubled)} in need of attention` : 'all at work'}`);
    const matches = groups.filter(group => group.name.toLowerCase().includes(query.trim().toLowerCase()));
    patch(list, groups.length === 0 ? noGroups() : matches.length === 0 ? notice('No match', h('p', `No group has “${query}” in its name.`)) : groupTable(matches));
  }

  addEventListener('chosen', render, { signal });
  follow('events', signal,
    (name, event) => {
      groups = event.groups;
      showCurrent(event.staleSeconds);
      render();
    },
    error => (groups ? showOffline(error) : patch(list, notice('Nothing to show yet', h('p', `${sentence(error.message)}. Trying again.`)))));
}

const noGroups = () =>
  notice('No groups yet',
    h('p', 'A group appears here as soon as an agent creates it. To try one out:'),
    h('pre', 'leasehold join --connect HOST:PORT --group orders --partitions 16'));

function groupTable(groups) {
  const sorted = groups.toSorted((a, b) => urgency(b) - urgency(a));
  return [
    h('.card', { id: 'groups' }, table(['Group', 'State', 'Owned', ' Agents', ' Lag', ' Oldest event', 'Notes'], sorted.slice(0, SHOWN).map(row))),
    sorted.length > SHOWN && h('p.muted', `${count(sorted.length - SHOWN)} more; search to find them.`),
    session.demo && h('p.muted', 'This is the demo. Open the group ', h('a', { href: groupLink('demo') }, 'demo'), ' to add, stop and crash agents.'),
  ];
}

function row(group) {
  const note = (condition, tone) =>
    group[condition] > 0 && h(`a.badge.${tone}`, { href: groupLink(group.name, { show: condition }) }, `${count(group[condition])} ${condition}`);
  return h('tr',
    h('td', h('a.name', { href: groupLink(group.name) }, group.name)),
    h('td', stateBadge(group.state)),
    h('td', h('.share', h('.bar', h('i', { style: `width:${(100 * group.owned) / (group.partitions || 1)}%` })), `${count(group.owned)} / ${count(group.partitions)}`)),
    h('td.number', count(group.agents)),
    h('td.number', compact(group.lagEvents)),
    h('td.number', duration(group.lagSeconds)),
    h('td', h('.row', note('stalled', 'bad'), note('unowned', 'bad'), note('moving', 'busy'), note('paused', 'plain'), group.error && h('span.error', group.error))));
}
