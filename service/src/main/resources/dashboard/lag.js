// The group's lag over time, from the samples that the service keeps.
import { get, groupPath } from './api.js';
import { cardHead, h, patch } from './dom.js';
import { clock, compact, duration } from './format.js';

const [WIDTH, HEIGHT] = [340, 64];
const SHORTEST_SPAN_MILLIS = 60_000;
const EVERY_MILLIS = 2000;
const LONGEST_STEP_MILLIS = 5 * EVERY_MILLIS;

/** `isReported` says whether the group has a lag now. Otherwise the last sample is history. */
export function lagCard(name, isReported, signal) {
  const card = h('section.card', { id: 'lag' });
  let samples = [];
  let pointer = null;

  function render() {
    if (samples.length === 0) {
      return patch(card, cardHead('Lag'), h('p.empty', 'No lag is reported. Event processors report it by themselves; other work can call lease.report(…).'));
    }
    const end = samples.at(-1).atMillis;
    const span = Math.max(SHORTEST_SPAN_MILLIS, end - samples[0].atMillis);
    const x = sample => WIDTH * (1 - (end - sample.atMillis) / span);
    const read = pointer === null ? samples.at(-1) : (samples.find(sample => x(sample) >= pointer) ?? samples.at(-1));
    const runs = unbroken(samples);
    const point = event => {
      const box = event.currentTarget.getBoundingClientRect();
      pointer = event.type === 'pointerleave' ? null : (WIDTH * (event.clientX - box.left)) / box.width;
      render();
    };
    const chart = (title, field, format, least) => {
      const peak = Math.max(...samples.map(sample => sample[field] ?? 0));
      const y = sample => (HEIGHT - 1 - ((HEIGHT - 6) * sample[field]) / Math.max(least, peak)).toFixed(1);
      const line = run => run.map(sample => `${x(sample).toFixed(1)} ${y(sample)}`).join('L');
      return h('figure',
        h('figcaption', h('span', h('strong', format(pointer === null && !isReported() ? null : read[field])), ` ${title}`), h('span.muted', `peak ${format(peak)}`)),
        h('svg.chart', { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': `${title} over time`, onpointermove: point, onpointerleave: point },
          h('path.area', { d: runs.map(run => `M${x(run[0])} ${HEIGHT}L${line(run)}V${HEIGHT}z`).join('') }),
          h('path.curve', { d: runs.map(run => `M${line(run)}`).join('') }),
          pointer !== null && h('line', { x1: x(read), x2: x(read), y1: 0, y2: HEIGHT })));
    };
    patch(card,
      cardHead('Lag', h('span.muted', pointer !== null ? `at ${clock(read.atMillis)}` : isReported() ? `last ${duration(span / 1000)}` : `not reported since ${clock(end)}`)),
      chart('events waiting', 'lagEvents', compact, 10),
      chart('behind', 'lagSeconds', duration, 1));
  }

  async function refresh() {
    if (signal.aborted) return;
    // A failure already shows at the top of the page, through the event stream.
    if (!document.hidden) samples = await get(`${groupPath(name)}/lag`).catch(() => samples);
    render();
    setTimeout(refresh, EVERY_MILLIS);
  }

  refresh();
  return card;
}

/** The samples, split where none were taken for a while. */
function unbroken(samples) {
  const runs = [];
  samples.forEach((sample, i) => (i > 0 && sample.atMillis - samples[i - 1].atMillis <= LONGEST_STEP_MILLIS ? runs.at(-1).push(sample) : runs.push([sample])));
  return runs;
}
