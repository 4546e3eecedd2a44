// What is wrong, and why, before anything else on the page.
import { button, cardHead, h } from './dom.js';
import { count, duration, plural, ranges, sentence, some } from './format.js';
import { conditionOf, label } from './model.js';
import { conditionBadge } from './partitions.js';
import { choose } from './route.js';

const SHOWN = 4;

export function attentionCard(group) {
  const findings = [...ofAgents(group), ...ofPartitions(group)];
  return findings.length > 0 && [
    cardHead('Needs attention', findings.length > SHOWN && h('span.muted', `and ${count(findings.length - SHOWN)} more`)),
    h('ul', findings.slice(0, SHOWN)),
  ];
}

const finding = (badge, what, why, action) => h('li', badge, h('.grow', h('strong', what), h('p', why)), action);

function ofAgents({ agents, name, settings }) {
  if (settings.sealed) {
    return [finding(h('span.badge.busy', 'sealed'), 'This group has moved', 'Nobody can join it here. Delete it once it runs in its new place.')];
  }
  if (agents.length === 0) {
    return [finding(h('span.badge.bad', 'no agents'), 'Nothing is being worked', ['Start your application, or try ', h('code', `leasehold join --group ${name}`)])];
  }
  const silent = agents.filter(agent => agent.state === 'SILENT');
  const since = duration(Math.min(...silent.map(agent => agent.renewedMillisAgo)) / 1000);
  const outlook = silent.length < agents.length ? 'The other agents will take over.' : 'No agent is left to take over: start one.';
  return silent.length === 0 ? [] : [finding(h('span.badge.bad', 'silent'), some(silent.map(agent => agent.id), 4), `No renewal for ${since}. ${outlook}`)];
}

/** Partitions with the same trouble make one finding. Those that are only on their way to an agent make none. */
function ofPartitions(group) {
  const alike = new Map();
  const nobodyIsSilent = group.agents.every(agent => agent.state !== 'SILENT');
  for (const partition of group.agents.length ? group.troubled : []) {
    const condition = conditionOf(partition);
    if (condition === 'unowned' && nobodyIsSilent && partition.target !== null && !group.awaited.includes(partition.target)) continue;
    const why = condition === 'unowned' ? sentence(partition.reason) : (partition.error ?? 'Its owner reports that the work cannot go on.');
    const key = `${condition} ${why}`;
    if (!alike.has(key)) alike.set(key, { condition, why, partitions: [] });
    alike.get(key).partitions.push(partition);
  }
  return [...alike.values()].map(({ condition, why, partitions }, index) => {
    const [first] = partitions;
    return index < SHOWN && finding(conditionBadge(condition), subject(partitions), why, button('Inspect', () => choose({ p: first.partition })));
  });
}

function subject(partitions) {
  const [first] = partitions;
  if (partitions.length === 1) {
    const waiting = first.lagEvents > 0 ? `, ${plural(first.lagEvents, 'event')} waiting` : '';
    return `Partition ${label(first)}${first.owner ? ` on ${first.owner}` : ''}${waiting}`;
  }
  const which = first.name === null ? ranges(partitions.map(each => each.partition).sort((a, b) => a - b)) : some(partitions.map(label), 3);
  return `${plural(partitions.length, 'partition')}: ${which}`;
}
