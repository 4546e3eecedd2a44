// Numbers and times in words. Each gives a dash for what is unknown.

export const NONE = '–';
const PLAIN = new Intl.NumberFormat('en');
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const count = value => (value == null ? NONE : PLAIN.format(value));

export const compact = value => (value == null ? NONE : COMPACT.format(value));

export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(seconds) {
  if (seconds == null) return NONE;
  if (seconds < 9.95) return `${+seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  if (seconds < 7200) return `${Math.round(seconds / 60)} min`;
  return seconds < 172800 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86400)} days`;
}

export function ago(millis) {
  const seconds = Math.floor((Date.now() - millis) / 1000);
  return seconds < 1 ? 'just now' : `${duration(seconds)} ago`;
}

export const clock = millis => new Date(millis).toLocaleTimeString('en-GB');

export const sentence = text => text.charAt(0).toUpperCase() + text.slice(1);

/** Sorted numbers as "0–3, 7", cut short after a few. */
export function ranges(numbers, most = 6) {
  const runs = [];
  for (const number of numbers) {
    if (runs.at(-1)?.[1] === number - 1) runs.at(-1)[1] = number;
    else runs.push([number, number]);
  }
  return some(runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)), most);
}

export const some = (items, most) => items.slice(0, most).join(', ') + (items.length > most ? ', …' : '');
