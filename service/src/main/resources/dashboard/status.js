// Says at the top of the page whether what it shows is current.
import { duration, sentence } from './format.js';
import { patch } from './dom.js';

function show(kind, label, warning) {
  const [link, banner] = [document.getElementById('link'), document.getElementById('banner')];
  link.className = `link ${kind}`;
  patch(link, label);
  patch(banner, warning);
  banner.hidden = !warning;
  document.body.classList.toggle('outdated', Boolean(warning));
}

export function showCurrent(staleSeconds) {
  if (staleSeconds == null) return show('live', 'Live');
  const age = duration(Math.ceil(staleSeconds));
  show('stale', 'Stale', `The service has lost touch with ZooKeeper. This is how things stood ${age} ago.`);
}

export const showOffline = error =>
  show('stale', 'Offline', `${sentence(error.message)}. This is the last that was seen; trying again.`);

export const showNothing = () => show('', '');
