// The frame: signing in, the page for each address, the theme and the keyboard.
import { get, hasToken, session, setToken } from './api.js';
import { button, dialog, h, notice } from './dom.js';
import { sentence } from './format.js';
import { showGroup } from './group.js';
import { showOverview } from './overview.js';
import { choice, choose, currentRoute } from './route.js';
import { showNothing } from './status.js';

const main = document.getElementById('main');
const who = document.getElementById('who');
let page = new AbortController();
let shownGroup;

function clear() {
  page.abort();
  page = new AbortController();
  shownGroup = undefined;
  document.querySelector('dialog')?.close();
  showNothing();
}

function route() {
  const { group } = currentRoute();
  if (session.name === null) return;
  if (group === shownGroup) return dispatchEvent(new Event('chosen'));
  clear();
  shownGroup = group;
  document.title = group ? `${group} · Leasehold` : 'Leasehold';
  document.getElementById('crumb').textContent = group ?? '';
  if (group) showGroup(main, group, page.signal);
  else showOverview(main, page.signal);
}

async function start() {
  clear();
  session.name = null;
  who.hidden = true;
  try {
    Object.assign(session, await get('session'));
  } catch (error) {
    if (error.status === 401) return askForToken(hasToken() && error.message);
    main.replaceChildren(notice('No answer', h('p', `${sentence(error.message)}. Trying again.`)));
    return setTimeout(start, 2000);
  }
  who.hidden = !hasToken();
  who.textContent = `${session.name}${session.role === 'READ' ? ' (read only)' : ''} · Sign out`;
  route();
}

function askForToken(refusal) {
  setToken(null);
  const input = h('input', { type: 'password', required: true, pattern: ' *[!-~]+ *', autocomplete: 'off', placeholder: 'Token', 'aria-label': 'Token' });
  const onsubmit = event => {
    event.preventDefault();
    setToken(input.value.trim());
    start();
  };
  main.replaceChildren(
    notice(
      'Sign in',
      h('p', 'This service needs a token. A read token shows everything; an admin token can also make changes.'),
      h('form.row', { onsubmit }, input, h('button.primary', 'Sign in')),
      refusal && h('p.error', { role: 'alert' }, `${sentence(refusal)}.`)));
  input.focus();
}

function switchTheme() {
  const dark = (localStorage.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : '')) === 'dark';
  document.documentElement.dataset.theme = localStorage.theme = dark ? 'light' : 'dark';
  dispatchEvent(new Event('chosen'));
}

const SHORTCUTS = [
  ['/', 'Search', () => main.querySelector('input[type=search]')?.focus()],
  ['g', 'Go to all groups', () => (location.hash = '#/')],
  ['m', 'Go to the map, then move with the arrow keys', () => main.querySelector('canvas')?.focus()],
  ['n', 'Next partition in trouble', () => dispatchEvent(new Event('next-trouble'))],
  ['Escape', 'Close the partition, then clear the search', () => choose(choice('p') ? { p: null } : { q: null, show: null, agent: null })],
  ['t', 'Light or dark', switchTheme],
  ['?', 'This list', showHelp],
];

function showHelp() {
  const shown = dialog(
    'Keyboard shortcuts',
    h('dl.facts', SHORTCUTS.map(([key, meaning]) => [h('dt', h('kbd', key)), h('dd', meaning)])),
    h('.buttons', button('Close', () => shown.close())));
}

addEventListener('keydown', event => {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog')) return;
  if (event.target.matches('input')) return event.key === 'Escape' ? event.target.blur() : undefined;
  const shortcut = SHORTCUTS.find(([key]) => key === event.key);
  if (shortcut) {
    event.preventDefault();
    shortcut[2]();
  }
});
addEventListener('hashchange', route);
addEventListener('signed-out', start);
document.getElementById('theme').onclick = switchTheme;
document.getElementById('help').onclick = showHelp;
who.onclick = () => {
  setToken(null);
  start();
};
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
if (location.hash === '') history.replaceState(null, '', '#/');
start();
