// @ts-check
import { Address } from './address.js';
import { html, named } from './dom.js';
import { patch } from './patch.js';
import { Picker } from './picker.js';
import { choose } from './steps.js';

/**
 * Chooses the address's `among`: a field that adds a value or a list, and a button for each that takes it out.
 * @param {() => Promise<string[]>} suggest
 */
export function amongField(suggest) {
  const chosen = () => new Address().all('among');
  const picker = new Picker('Only among', {
    blank: 'value or list',
    suggest,
    added: (values) => choose({ among: [...new Set([...chosen(), ...values])] }),
  });
  const chips = html('div', { class: 'chips' });
  chips.addEventListener('click', ({ target }) => {
    const chip = /** @type {Element} */ (target).closest('button');
    if (chip) choose({ among: chosen().filter((value) => value !== chip.value) });
  });
  return {
    element: picker.element,
    chips,
    /** @param {Address} address */
    show: (address) => patch(chips, address.all('among').map((value) =>
      html('button', { value, 'data-key': value, 'aria-label': `Remove ${value}` }, named(value), ' ×'))),
  };
}
