// @ts-check
// Controls. Each has an `element`, and a `show` that sets it without disturbing a person who is using it.
import { html } from './dom.js';
import { patch } from './patch.js';
import { choose } from './steps.js';

const LIMITS = ['10', '25', '100', '1000'];

/** @param {string} name @param {(value: string) => void} changed */
export function dropdown(name, changed) {
  const select = html('select', { 'aria-label': name });
  select.addEventListener('change', () => changed(select.value));
  return {
    element: html('label', { class: 'field' }, name, select),
    /** A value that a link brought is shown even if it is no option. @param {string} value @param {string[][]} options values and their texts */
    show(value, options) {
      const all = options.some(([known]) => known === value) ? options : [...options, [value, value]];
      patch(select, all.map(([key, text]) => html('option', { value: key, 'data-key': key }, text)));
      if (select.value !== value) select.value = value;
    },
  };
}

/** Chooses the address's `limit`. @param {string} name */
export function limitField(name) {
  const { element, show } = dropdown(name, (limit) => choose({ limit }));
  /** @param {import('./address.js').Address} address */
  const of = (address) => address.one('limit') ?? LIMITS[0];
  return {
    element,
    of,
    /** @param {import('./address.js').Address} address */
    show: (address) => show(of(address), LIMITS.map((rows) => [rows, `Top ${rows}`])),
  };
}

/**
 * @param {string} name @param {import('./dom.js').Attributes} attributes
 * @param {(text: string, stay: string) => void} typed one stay in the field makes one step of the history
 */
export function inputField(name, attributes, typed) {
  const input = html('input', { 'aria-label': name, autocomplete: 'off', ...attributes });
  let stay = newStay();
  let shown = '';
  input.addEventListener('input', () => {
    if (input.validity.valueMissing || input.validity.rangeUnderflow) return;
    shown = input.value;
    typed(shown, stay);
  });
  input.addEventListener('blur', () => {
    if (input.value !== shown) input.value = shown;
    stay = newStay();
  });
  return {
    input,
    element: html('label', { class: 'field' }, name, input),
    /** @param {string} text */
    show(text) {
      if (text !== shown) input.value = shown = text;
    },
    /** What is typed from now on makes a new step. @returns {string} the stay that has ended */
    endStay() {
      const ended = stay;
      stay = newStay();
      return ended;
    },
  };
}

/** Unlike any from before a reload, which the history still has. @returns {string} */
const newStay = () => String(Math.random());

/** @param {string} name @param {string[]} values @param {(checked: string[]) => void} changed */
export function checkboxes(name, values, changed) {
  const boxes = values.map((value) => html('input', { type: 'checkbox', value }));
  const element = html('fieldset', { class: 'checkboxes' },
    html('legend', {}, name), ...boxes.map((box) => html('label', {}, box, box.value)));
  element.addEventListener('change', () => changed(boxes.filter((box) => box.checked).map((box) => box.value)));
  return {
    element,
    /** @param {string[]} checked */
    show: (checked) => boxes.forEach((box) => (box.checked = checked.includes(box.value))),
  };
}
