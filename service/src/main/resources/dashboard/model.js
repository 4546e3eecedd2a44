// One group as the page knows it: the stream's events applied, and what follows from them.

/** The same conditions as the REST API's filter, most urgent first. */
export const CONDITIONS = {
  stalled: partition => partition.stalled,
  unowned: partition => partition.owner === null && !partition.paused,
  failing: partition => partition.error !== null,
  moving: partition => partition.owner !== null && partition.owner !== partition.target,
  paused: partition => partition.paused,
  lagging: partition => partition.lagEvents > 0,
};
const NAMES = Object.keys(CONDITIONS);
const TESTS = Object.values(CONDITIONS);
const TROUBLES = 3;

/** Light enough for dark text in either theme, and none of them the red of trouble. */
const PALETTE = ['#7ea6f6', '#5fcdb6', '#f2bb5e', '#bb9cf2', '#a3d06f', '#6fcbea', '#eea0cf', '#cdb08c', '#9aa9c4', '#e3dc6e', '#58b584', '#f3a77e'];

export const label = partition => partition.name ?? String(partition.partition);

/** The place of its most urgent condition in NAMES, or one past the end. It is kept with each partition. */
const rank = partition => (partition.rank ??= (TESTS.findIndex(test => test(partition)) + 1 || TESTS.length + 1) - 1);

/** The most urgent of its conditions, or undefined. */
export const conditionOf = partition => NAMES[rank(partition)];

export class Group {
  partitions = [];
  /** When each partition last changed hands, by its number. */
  movedAt = new Map();
  #places = new Map();
  #colours = new Map();
  #nextColour = 0;

  apply(event, { partitions, ...head }) {
    const now = performance.now();
    for (const partition of partitions) {
      const before = this.find(partition.partition);
      if (before && before.owner !== partition.owner) this.movedAt.set(partition.partition, now);
      if (event === 'change') this.partitions[this.#places.get(partition.partition)] = partition;
    }
    if (event === 'snapshot') {
      this.partitions = partitions;
      this.#places = new Map(partitions.map((partition, index) => [partition.partition, index]));
    }
    Object.assign(this, { staleSeconds: null }, head);
    this.#assignColours();
    if (event === 'snapshot' || partitions.length > 0) this.#count();
  }

  find(number) {
    return this.partitions[this.#places.get(number)];
  }

  placeOf(number) {
    return this.#places.get(number);
  }

  colourOf(id) {
    const slot = this.#colours.get(id);
    return slot === undefined ? '#a9b0bc' : (PALETTE[slot] ?? `hsl(${35 + ((slot * 137.5) % 290)} 58% ${62 + (slot % 3) * 6}%)`);
  }

  /** An agent keeps its colour. A colour is reused as late as can be, so a newcomer is not taken for who left. */
  #assignColours() {
    const ids = new Set([...this.agents.map(agent => agent.id), ...this.awaited]);
    for (const id of this.#colours.keys()) if (!ids.has(id)) this.#colours.delete(id);
    const taken = new Set(this.#colours.values());
    const slots = Math.max(PALETTE.length, ids.size);
    for (const id of ids) {
      if (this.#colours.has(id)) continue;
      while (taken.has(this.#nextColour % slots)) this.#nextColour++;
      taken.add(this.#nextColour % slots);
      this.#colours.set(id, this.#nextColour++ % slots);
    }
  }

  #count() {
    const all = this.partitions;
    const byRank = [...TESTS, null].map(() => []);
    all.forEach(partition => byRank[rank(partition)].push(partition));
    const notable = byRank.slice(0, -1).flatMap(some => some.sort((a, b) => b.lagEvents - a.lagEvents));
    const reporting = all.filter(partition => partition.lagEvents !== null || partition.lagSeconds !== null);
    this.worstFirst = notable.concat(byRank.at(-1));
    this.troubled = [].concat(...byRank.slice(0, TROUBLES));
    this.counts = Object.fromEntries(NAMES.map(name => [name, notable.filter(CONDITIONS[name]).length]));
    this.owned = all.filter(partition => partition.owner !== null).length;
    this.lagEvents = reporting.length ? reporting.reduce((sum, partition) => sum + partition.lagEvents, 0) : null;
    this.lagSeconds = reporting.length ? reporting.reduce((most, partition) => Math.max(most, partition.lagSeconds), 0) : null;
  }
}

/** The test for the partitions that the page's choices ask for, or null if they ask for all. */
export function filterOf(choices) {
  const tests = [];
  const [query, show, agent] = [choices.get('q')?.trim().toLowerCase(), choices.get('show'), choices.get('agent')];
  if (NAMES.includes(show)) tests.push(CONDITIONS[show]);
  if (agent) tests.push(partition => partition.owner === agent || partition.target === agent);
  if (query) {
    const [, first, last = first] = query.match(/^(\d+)(?:-(\d+))?$/) ?? [];
    const has = text => text?.toLowerCase().includes(query);
    tests.push(partition =>
      first && partition.name === null
        ? partition.partition >= +first && partition.partition <= +last
        : [partition.name, partition.owner, partition.checkpoint, partition.error, partition.reason].some(has));
  }
  return tests.length ? partition => tests.every(test => test(partition)) : null;
}
