// The page of one group: it follows the stream, and has each part draw itself again.
import { groupActions } from './actions.js';
import { agentsCard } from './agents.js';
import { follow, groupPath, session } from './api.js';
import { attentionCard } from './attention.js';
import { h, notice, patch, stateBadge } from './dom.js';
import { compact, count, duration, sentence } from './format.js';
import { lagCard } from './lag.js';
import { OwnershipMap } from './map.js';
import { filterOf, Group } from './model.js';
import { detailCard, filterChips, partitionsCard } from './partitions.js';
import { choose, currentRoute } from './route.js';
import { showCurrent, showNothing, showOffline } from './status.js';
import { Timeline } from './timeline.js';
import { tourCard } from './tour.js';

export function showGroup(main, name, signal) {
  const group = new Group();
  const part = id => h('section.card', { id });
  const [head, tiles, chips] = [h('.page-head'), h('.tiles'), h('.row.chips')];
  const [attention, agents, partitions, detail, moves] = ['attention', 'agents', 'partitions', 'detail', 'moves'].map(part);
  const search = h('input', { type: 'search', placeholder: 'Search partitions', 'aria-label': 'Search partitions', title: 'A number, a range such as 10-20, or part of a name, agent, checkpoint or error (/)', oninput: () => choose({ q: search.value }) });
  const map = new OwnershipMap(group, signal);
  const timeline = new Timeline(name, render);
  const page = h('.stack', head,
    session.demo && name === 'demo' && tourCard(),
    tiles,
    h('.columns',
      h('.stack', attention, h('section.card', { id: 'map' }, h('.card-head', h('h2', 'Ownership'), search), chips, map.element), agents, partitions),
      h('.stack', detail, lagCard(name, () => group.lagEvents != null, signal), moves)));
  let frame = 0;

  const selected = () => group.find(parseInt(currentRoute().choices.get('p')));

  function draw() {
    frame = 0;
    if (!page.isConnected) return;
    const { choices } = currentRoute();
    const [filter, partition] = [filterOf(choices), selected()];
    if (search.value !== (choices.get('q') ?? '')) search.value = choices.get('q') ?? '';
    patch(head, title(group), groupActions(group));
    patch(tiles, figures(group));
    patch(attention, attentionCard(group));
    patch(chips, filterChips(group, choices));
    patch(agents, agentsCard(group, choices.get('agent')));
    patch(partitions, partitionsCard(group, filter, partition, choices));
    patch(detail, partition && detailCard(group, partition));
    patch(moves, timeline.card(group, partition, choices.get('agent')));
    map.show(filter, partition);
  }

  function render() {
    frame ||= requestAnimationFrame(draw);
  }

  function explain(heading, text) {
    showNothing();
    main.replaceChildren(notice(heading, h('p', `${sentence(text)}.`), h('p', h('a', { href: '#/' }, 'All groups'))));
  }

  function nextTrouble() {
    const { troubled = [] } = group;
    if (troubled.length) choose({ p: troubled[(troubled.indexOf(selected()) + 1) % troubled.length].partition });
  }

  main.replaceChildren(h('p.muted', 'Loading…'));
  addEventListener('chosen', render, { signal });
  addEventListener('next-trouble', nextTrouble, { signal });
  follow(`${groupPath(name)}/events`, signal,
    (event, data) => {
      if (event === 'gone') return explain('This group is gone', data.detail);
      group.apply(event, data);
      showCurrent(group.staleSeconds);
      if (!page.isConnected) main.replaceChildren(page);
      render();
    },
    error => (page.isConnected && error.status !== 404 ? showOffline(error) : explain(error.status === 404 ? 'No such group' : 'This group cannot be shown', error.message)));
}

function title({ name, state, epoch, settings, settling }) {
  const facts = [
    `Plan ${count(epoch)}`,
    settings.stream && `reads ${settings.stream}`,
    settings.restartGraceMillis > 0 && `restart grace ${duration(settings.restartGraceMillis / 1000)}`,
    settings.settleDelayMillis > 0 && `settle delay ${duration(settings.settleDelayMillis / 1000)}`,
  ];
  const flag = (on, text) => on && h('span.badge.busy', text);
  return h('',
    h('.row', h('h1', name), stateBadge(state), flag(settings.frozen, 'frozen'), flag(settings.sealed, 'sealed'), flag(settling, 'settling')),
    h('p.muted', facts.filter(Boolean).join(' · ')));
}

function figures(group) {
  const tile = (name, value, unit) => h('.card.tile', h('span.muted', name), h('', h('strong', value), unit && h('span.muted', ` ${unit}`)));
  const silent = group.agents.filter(agent => agent.state === 'SILENT').length;
  return [
    tile('Owned', count(group.owned), `of ${count(group.partitions.length)}`),
    tile('Agents', count(group.agents.length - silent), silent > 0 && `and ${count(silent)} silent`),
    tile('Lag', compact(group.lagEvents), group.lagEvents !== null && 'events'),
    tile('Oldest event', duration(group.lagSeconds)),
  ];
}
