// The group's agents, which also serve as the map's legend.
import { agentAction } from './actions.js';
import { canChange } from './api.js';
import { button, cardHead, h, table } from './dom.js';
import { count, duration } from './format.js';
import { choice, choose, toggle } from './route.js';

const SHOWN = 25;

export const agentName = (group, id) =>
  id === null ? h('span.muted', 'nobody') : h('span.agent', h('i', { style: `background:${group.colourOf(id)}` }), id);

export function agentsCard(group, chosen) {
  const { agents, awaited, settings } = group;
  const absent = [...new Set([...awaited, ...settings.drained])].filter(id => !agents.some(agent => agent.id === id));
  if (agents.length + absent.length === 0) return [cardHead('Agents'), h('p.empty', 'No agent is running.')];
  const most = Math.max(1, ...agents.map(agent => Math.max(agent.owned, agent.planned)));
  const odd = agent => agent.id === chosen || agent.state !== 'ACTIVE' || agent.drained;
  const shown = choice('agents') || agents.length <= SHOWN ? agents : agents.toSorted((a, b) => odd(b) - odd(a)).slice(0, SHOWN);
  return [
    cardHead('Agents', shown.length < agents.length && button(`Show all ${count(agents.length)}`, () => choose({ agents: 'all' }))),
    table(['Agent', 'State', 'Share', ' Weight', ' Tier', ' Renewed', canChange() && ' '], [
      shown.map(agent => row(group, agent, most, chosen)),
      absent.map(id => h('tr',
        h('td', agentName(group, id)),
        h('td.muted', { colspan: 5 }, awaited.includes(id) ? 'Gone; its share waits for its return' : 'Not running; stays drained if it returns'),
        canChange() && h('td.number', agentAction(group, id)))),
    ]),
  ];
}

function row(group, agent, most, chosen) {
  const late = agent.renewedMillisAgo > agent.leaseMillis / 2;
  const state = agent.state === 'SILENT' ? 'silent' : agent.drained ? 'drained' : late && group.staleSeconds === null ? 'quiet' : agent.state.toLowerCase();
  const tone = { silent: 'bad', active: 'good', drained: 'plain', standby: 'plain' }[state] ?? 'busy';
  const details = [agent.revision, agent.address].filter(Boolean).join(' · ');
  return h(agent.id === chosen ? 'tr.chosen' : 'tr', { 'data-agent': agent.id },
    h('td', button(agentName(group, agent.id), () => toggle('agent', agent.id), { class: 'bare', 'aria-pressed': agent.id === chosen, title: 'Show only its partitions' }),
      details && h('p.muted.small.clip', { title: details }, details)),
    h('td', h(`span.badge.${tone}`, state)),
    h('td', agent.idleReason && agent.planned === 0
      ? h('span.muted', agent.idleReason)
      : h('.share', h('.bar', h('i', { style: `width:${(100 * agent.owned) / most}%;background:${group.colourOf(agent.id)}` })),
        count(agent.owned), agent.planned !== agent.owned && ` → ${count(agent.planned)}`)),
    h('td.number', agent.weight),
    h('td.number', agent.tier),
    h(late ? 'td.number.error.renewed' : 'td.number.renewed', { title: `Its leases last ${duration(agent.leaseMillis / 1000)}` }, `${duration(agent.renewedMillisAgo / 1000)} ago`),
    canChange() && h('td.number', agentAction(group, agent.id)));
}
