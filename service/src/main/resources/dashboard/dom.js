// Builds and updates elements. Nothing here parses markup, so whatever users named or stored stays text.

const SVG_TAGS = new Set(['svg', 'path', 'line', 'text', 'circle']);
const HANDLERS = ['onclick', 'oninput', 'onpointermove', 'onpointerleave'];

/** h('a.brand', {href}, ...children); the properties are optional, and null or false children are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag || 'div');
  const properties = rest[0]?.constructor === Object ? rest.shift() : {};
  classes.filter(Boolean).forEach(name => element.classList.add(name));
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith('on')) element[name] = value;
    else if (name === 'style') element.style.cssText = value;
    else if (value != null && (value !== false || name.startsWith('aria-'))) element.setAttribute(name, value);
  }
  element.append(...nodes(rest));
  return element;
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter(child => child != null && child !== false)
    .map(child => (child instanceof Node ? child : document.createTextNode(child)));
}

/** Makes the parent's content look like the children. It keeps elements, so focus and clicks survive an update. */
export function patch(parent, ...children) {
  const wanted = nodes(children);
  wanted.forEach((next, index) => {
    const present = parent.childNodes[index];
    if (!present) parent.append(next);
    else if (present.nodeName !== next.nodeName) present.replaceWith(next);
    else if (next instanceof Text) {
      if (present.data !== next.data) present.data = next.data;
    } else update(present, next);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(present, next) {
  present.getAttributeNames().filter(name => !next.hasAttribute(name)).forEach(name => present.removeAttribute(name));
  for (const { name, value } of next.attributes) {
    if (present.getAttribute(name) === value) continue;
    if (name === 'style') present.style.cssText = value;
    else present.setAttribute(name, value);
  }
  HANDLERS.forEach(name => (present[name] = next[name]));
  patch(present, [...next.childNodes]);
}

export const button = (label, onclick, properties = {}) => h('button', { type: 'button', onclick, ...properties }, label);

export const cardHead = (title, ...extras) => h('.card-head', h('h2', title), extras);

export const notice = (title, ...content) => h('.card.notice', h('h2', title), content);

/** A heading that starts with a space is that of a column of numbers. */
export function table(headings, rows) {
  const heading = text => h(text.startsWith(' ') ? 'th.number' : 'th', { scope: 'col' }, text.trim());
  return h('.scroll', h('table', h('thead', h('tr', headings.filter(Boolean).map(heading))), h('tbody', rows)));
}

const STATE_SIGNS = { STABLE: '✓', REBALANCING: '⇄', DEGRADED: '!', EMPTY: '○' };
export const stateBadge = state =>
  h(`span.badge.state.${state.toLowerCase()}`, h('span', { 'aria-hidden': true }, STATE_SIGNS[state]), state);

export function toast(text, failed = false) {
  const element = h(failed ? '.toast.failed' : '.toast', text);
  document.getElementById('toasts').append(element);
  setTimeout(() => element.remove(), failed ? 9000 : 4500);
}

/** Shows a modal dialog, which removes itself when closed. */
export function dialog(title, ...content) {
  const element = h('dialog', { 'aria-label': title, onclose: () => element.remove() }, h('h2', title), content);
  document.body.append(element);
  element.showModal();
  return element;
}
