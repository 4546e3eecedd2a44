// Everything that is chosen on a page lives in its address, so that a link shows the same to someone else.

export function currentRoute() {
  const [path, query] = location.hash.slice(1).split('?');
  return { group: path.match(/^\/groups\/([^/]+)/)?.[1] ?? null, choices: new URLSearchParams(query) };
}

export const choice = name => currentRoute().choices.get(name);

export const groupLink = (name, choices = {}) => link(`#/groups/${name}`, new URLSearchParams(choices));

/** Sets choices, or clears those that are null or empty, without adding to the browser's history. */
export function choose(changes) {
  const { group, choices } = currentRoute();
  if (['q', 'show', 'agent', 'sort'].some(name => name in changes)) choices.delete('page'); // Another list starts at its top.
  for (const [name, value] of Object.entries(changes)) {
    if (value == null || value === '') choices.delete(name);
    else choices.set(name, value);
  }
  history.replaceState(null, '', link(group ? `#/groups/${group}` : '#/', choices));
  dispatchEvent(new Event('chosen'));
}

export const toggle = (name, value) => choose({ [name]: choice(name) === value ? null : value });

const link = (path, choices) => (choices.size ? `${path}?${choices}` : path);
