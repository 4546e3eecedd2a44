// The dialog behind every change: it shows what would happen, and does nothing until that is confirmed.
import { button, dialog, h, patch, toast } from './dom.js';
import { sentence } from './format.js';

const TYPING_MILLIS = 200;

/**
 * `fields` are labelled inputs. `preview(values)` resolves to what to show, or throws why it cannot be done;
 * `apply(values)` resolves to a sentence about what was done.
 */
export function confirmChange({ title, about, verb, danger = false, fields = [], preview, apply }) {
  const outcome = h('.outcome', { 'aria-live': 'polite' });
  const confirm = h(danger ? 'button.danger' : 'button.primary', { disabled: true }, verb);
  const form = h('form', fields, outcome, h('.buttons', button('Cancel', () => shown.close()), confirm));
  const shown = dialog(title, h('p.muted', about), form);
  const values = () => Object.fromEntries(new FormData(form));
  const refuse = error => patch(outcome, h('p.error', { role: 'alert' }, `${sentence(error.message)}.`));
  let latest = 0;

  async function look(asked) {
    if (asked !== latest) return;
    if (!form.checkValidity()) return patch(outcome);
    try {
      const content = await preview?.(values());
      if (asked !== latest) return;
      patch(outcome, content);
      confirm.disabled = false;
    } catch (error) {
      if (asked === latest) refuse(error);
    }
  }

  form.oninput = () => {
    confirm.disabled = true;
    setTimeout(look, preview ? TYPING_MILLIS : 0, ++latest);
  };
  form.onsubmit = async event => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      toast(await apply(values()));
      shown.close();
    } catch (error) {
      refuse(error);
    }
  };
  look(latest);
}

export const field = (text, properties) => h('label', text, h('input', { required: true, autocomplete: 'off', ...properties }));

export const checkbox = (text, name) => h('label.check', h('input', { type: 'checkbox', name }), text);
