// @ts-check
import { MOST_ROWS } from './api.js';
import { html, named } from './dom.js';
import { inputField } from './fields.js';
import { isList, itemsOf, matches, meant } from './matching.js';
import { patch } from './patch.js';
import { digits } from './words.js';

/** @typedef {string | null} Value the empty string is a value, and null is no choice */

const MOST_SHOWN = 100;
let lists = 0;

/**
 * A text field that suggests values. It asks for them anew each time that it opens, and offers them all until a person
 * types. A browser's own datalist can do neither, and cannot offer the empty string.
 */
export class Picker {
  #field;
  #list = html('ul', { id: `suggestions-${++lists}`, role: 'listbox', tabindex: -1, hidden: '' });
  #options;
  /** @type {Value[]} */
  #suggested = [];
  /** @type {Value[]} */
  #offered = [];
  #loading = Promise.resolve();
  #filter = '';
  #active = -1;
  #open = false;
  #cut = false;

  /**
   * @param {string} name
   * @param {object} options
   * @param {() => Promise<Value[]>} options.suggest
   * @param {(value: Value, stay: string) => void} [options.picked] by a click, or by Enter
   * @param {(values: string[]) => void} [options.added] in place of `picked`: the field takes lists too, and then empties
   * @param {(text: string, stay: string) => void} [options.typed]
   * @param {string} [options.blank] what the field says while nothing is chosen
   */
  constructor(name, options) {
    this.#options = options;
    this.#field = inputField(name, {
      role: 'combobox', 'aria-controls': this.#list.id, 'aria-autocomplete': 'list', 'aria-expanded': 'false',
      autocapitalize: 'off', spellcheck: 'false',
    }, (text, stay) => {
      this.#filter = text;
      this.#draw(true);
      options.typed?.(text, stay);
    });
    this.element = html('div', { class: 'picker' }, this.#field.element, this.#list);
    this.show(null);

    const { input } = this.#field;
    input.addEventListener('focus', () => this.#renew());
    input.addEventListener('click', () => this.#open || this.#renew());
    input.addEventListener('blur', () => this.#draw(false));
    input.addEventListener('keydown', (event) => this.#press(event));
    input.addEventListener('paste', (event) => this.#paste(event));
    // The focus stays in the field, or the list would close before the click.
    this.#list.addEventListener('mousedown', (event) => event.preventDefault());
    this.#list.addEventListener('click', ({ target }) => {
      const at = this.#offered.findIndex((_, row) => this.#list.children[row].contains(/** @type {Node} */ (target)));
      if (at >= 0) this.#pick(this.#offered[at]);
    });
  }

  /** @param {Value} value */
  show(value) {
    this.#field.show(value ?? '');
    this.#field.input.placeholder = value === null ? this.#options.blank ?? '' : '(none)';
  }

  #renew() {
    this.#filter = '';
    this.#suggested = [];
    this.#cut = false;
    this.#draw(true);
    // Suggestions are a help, and the read itself reports an outage.
    this.#loading = this.#options.suggest().catch(() => []).then((values) => {
      this.#suggested = [...new Set(values)];
      this.#cut = values.length >= MOST_ROWS;
      this.#draw(this.#open);
    });
  }

  /** A text field would make one line of a pasted list. @param {ClipboardEvent} event */
  #paste(event) {
    const text = event.clipboardData?.getData('text') ?? '';
    if (!this.#options.added || !isList(text)) return;
    event.preventDefault();
    this.#enter(text);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { value } = this.#field.input;
    if (event.isComposing) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      const next = this.#active + (event.key === 'ArrowDown' ? 1 : -1);
      if (this.#open) this.#draw(true, Math.max(-1, Math.min(next, this.#offered.length - 1)));
      else this.#renew();
    } else if (event.key === 'Enter' && this.#active >= 0) {
      this.#pick(this.#offered[this.#active]);
    } else if (event.key === 'Enter' && value) {
      this.#enter(value);
    } else if (event.key === 'Enter' || event.key === 'Escape') {
      this.#draw(false);
    }
  }

  /** @param {Value} value */
  #pick(value) {
    this.#close();
    this.#options.picked?.(value, this.#field.endStay());
    this.#options.added?.([value ?? '']);
  }

  /** Takes text for the values that it stands for, once the suggestions are in. @param {string} text */
  async #enter(text) {
    const stay = this.#field.endStay();
    this.#close();
    await this.#loading;
    // Among only some of the values, one in another case may not be the one that is meant.
    const known = this.#cut ? [] : this.#suggested;
    this.#options.added?.(itemsOf(this.#suggested, text).map((item) => meant(known, item)));
    if (this.#field.input.value === text) this.#options.picked?.(meant(known, text), stay);
  }

  #close() {
    this.#draw(false);
    if (this.#options.added) this.show(null);
  }

  /** @param {boolean} open @param {number} [active] the option that the arrow keys have reached */
  #draw(open, active = -1) {
    const found = open ? matches(this.#suggested, this.#filter) : [];
    const more = found.length - MOST_SHOWN;
    this.#open = open;
    this.#active = active;
    this.#offered = found.slice(0, MOST_SHOWN);
    patch(this.#list, [
      ...this.#offered.map((value, at) =>
        html('li', { role: 'option', id: `${this.#list.id}-${at}`, 'aria-selected': String(at === active) },
          value === null ? html('span', { class: 'none' }, this.#options.blank ?? '') : named(value))),
      more > 0 && html('li', { role: 'presentation', class: 'muted' }, `${digits(more)} more: type to narrow`),
      this.#cut && html('li', { role: 'presentation', class: 'muted' }, 'Not all are listed: type the whole value'),
    ]);
    this.#list.hidden = !found.length && !(open && this.#cut);
    this.#list.children[active]?.scrollIntoView({ block: 'nearest' });
    this.#field.input.ariaExpanded = String(!this.#list.hidden);
    this.#field.input.setAttribute('aria-activedescendant', this.#list.children[active]?.id ?? '');
  }
}
