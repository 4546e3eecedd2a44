// The changes of the plan, with their reasons: of the group, or of the chosen partition or agent.
import { agentName } from './agents.js';
import { get, groupPath } from './api.js';
import { button, cardHead, h } from './dom.js';
import { ago, count, plural, ranges, sentence, some } from './format.js';

const PAGE = 8;
const MOST_FLOWS = 4;
/** The service lists no more of one change. */
const LISTED_MOVES = 100;

export class Timeline {
  #name;
  #onLoad;
  #limit = PAGE;
  #subject;
  #wanted;
  #loading = false;
  #items = null;
  #error = null;

  constructor(name, onLoad) {
    [this.#name, this.#onLoad] = [name, onLoad];
  }

  card(group, partition, agent) {
    const subject = partition ? { partition: partition.name ?? partition.partition } : agent ? { agent } : {};
    if (JSON.stringify(subject) !== this.#subject) [this.#subject, this.#items, this.#error, this.#wanted] = [JSON.stringify(subject), null, null, null];
    this.#load(`${groupPath(this.#name)}/history?${new URLSearchParams({ ...subject, limit: this.#limit })}`, group);
    const more = () => {
      this.#limit = Math.min(1000, this.#limit * 3);
      this.#onLoad();
    };
    return [
      cardHead(partition ? 'Moves of this partition' : agent ? `Moves of ${agent}` : 'Moves'),
      this.#error ? h('p.empty', `${sentence(this.#error)}.`)
        : this.#items?.length ? h('ol.timeline', this.#items.map(item => entry(group, item)))
        : h('p.empty', this.#items ? 'Nothing has moved yet.' : 'Loading…'),
      this.#items?.length >= this.#limit && h('.buttons', button('Show older', more)),
    ];
  }

  async #load(path, { epoch, staleSeconds }) {
    const wanted = `${path} ${epoch} ${staleSeconds === null}`;
    if (this.#loading || wanted === this.#wanted) return;
    [this.#loading, this.#wanted] = [true, wanted];
    const subject = this.#subject;
    try {
      const items = await get(path);
      if (subject === this.#subject) [this.#items, this.#error] = [items, null];
    } catch (error) {
      this.#error = error.message;
      setTimeout(() => (this.#wanted = null), 3000);
    }
    this.#loading = false;
    this.#onLoad();
  }
}

function entry(group, { atMillis, actor, reason, moved, moves }) {
  return h('li',
    h('strong', reason),
    h('p.muted.small', h('time', { title: new Date(atMillis).toString() }, ago(atMillis)), ` · ${moved ? `${plural(moved, 'partition')} moved` : 'nothing moved'} · by ${actor}`),
    flows(group, moves, MOST_FLOWS, moved > moves.length && moves.length === LISTED_MOVES));
}

/** Moves, with those between the same two agents on one line. A `partial` list says that there are more. */
export function flows(group, moves, most, partial = false) {
  const pairs = new Map();
  for (const move of moves) {
    const key = `${move.from} ${move.to}`;
    if (!pairs.has(key)) pairs.set(key, []);
    pairs.get(key).push(move);
  }
  const line = alike => {
    const [{ from, to, name }] = alike;
    const which = name === null ? ranges(alike.map(move => move.partition), 4) : some(alike.map(move => move.name), 2);
    return h('li', agentName(group, from), h('span.muted', '→'), agentName(group, to), h('span.muted.which', which));
  };
  return h('ul.flows', [...pairs.values()].slice(0, most).map(line), (partial || pairs.size > most) && h('li.muted', partial ? 'and more' : `and ${count(pairs.size - most)} more`));
}
