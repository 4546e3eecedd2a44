// Calls to the service. Addresses are relative, so that the page also works behind a proxy's prefix.

const SILENCE_MILLIS = 8000;
const RETRY_MILLIS = 1000;

export const session = { name: null, role: 'READ', demo: false };

export const canChange = () => session.role === 'ADMIN';

export const groupPath = name => `groups/${encodeURIComponent(name)}`;

/** The token lives only as long as the tab. */
export function setToken(token) {
  if (token) sessionStorage.setItem('token', token);
  else sessionStorage.removeItem('token');
}

export const hasToken = () => sessionStorage.getItem('token') !== null;

/** Resolves to a successful response, or throws an error with the service's own words and its status. */
export async function send(method, path, body, signal) {
  const headers = {};
  if (hasToken()) headers.Authorization = `Bearer ${sessionStorage.getItem('token')}`;
  if (body !== undefined) headers['Content-Type'] = 'application/json';
  const response = await fetch(`api/v1/${path}`, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new Error('the service cannot be reached');
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== 'session') dispatchEvent(new Event('signed-out'));
  const problem = await response.json().catch(() => ({ detail: `the service answered ${response.status}` }));
  throw Object.assign(new Error(problem.detail), { status: response.status });
}

export const get = async path => (await send('GET', path)).json();

export const post = async (path, body = {}) => (await send('POST', path, body)).json();

/**
 * Follows an event stream until the signal aborts, and reconnects by itself. EventSource will not do, because it
 * cannot send a token. A hidden tab lets go, since a browser opens only six connections to a host.
 */
export async function follow(path, signal, onEvent, onError) {
  while (!signal.aborted) {
    if (document.hidden) {
      await new Promise(shown => document.addEventListener('visibilitychange', shown, { once: true }));
      continue;
    }
    try {
      await readEvents(path, signal, onEvent);
    } catch (error) {
      if (document.hidden) continue;
      if (!signal.aborted) onError(error.status ? error : new Error('the service cannot be reached'));
    }
    await new Promise(done => setTimeout(done, RETRY_MILLIS));
  }
}

async function readEvents(path, signal, onEvent) {
  const attempt = new AbortController();
  let watchdog = setTimeout(() => attempt.abort(), SILENCE_MILLIS);
  document.addEventListener('visibilitychange', () => attempt.abort(), { signal: attempt.signal });
  try {
    const response = await send('GET', path, undefined, AbortSignal.any([signal, attempt.signal]));
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let [name, unfinished] = ['', ''];
    for (let chunk; !(chunk = await reader.read()).done && !signal.aborted; ) {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => attempt.abort(), SILENCE_MILLIS);
      const lines = chunk.value.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop();
      for (const line of lines) {
        if (line.startsWith('event: ')) name = line.slice(7);
        else if (line.startsWith('data: ')) onEvent(name, JSON.parse(line.slice(6)));
      }
    }
  } finally {
    clearTimeout(watchdog);
    attempt.abort();
  }
}
