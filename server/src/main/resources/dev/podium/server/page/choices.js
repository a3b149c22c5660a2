// @ts-check
import { samples } from './api.js';
import { html, textField } from './dom.js';

const LOOK_AGAIN_MILLIS = 3000;
let lists = 0;

/** A text field with suggestions. A browser offers only those that match its text, so it empties while it has the focus. */
class Field {
  #list = html('datalist', { id: `suggestions-${++lists}` });
  #value = '';

  /** @param {string} name @param {() => void} changed */
  constructor(name, changed) {
    const { input, label } = textField(name, () => {
      this.value = input.value;
      changed();
    });
    input.setAttribute('list', this.#list.id);
    input.addEventListener('focus', () => (input.value = ''));
    input.addEventListener('blur', () => (input.value = this.#value));
    label.append(this.#list);
    this.input = input;
    this.label = label;
  }

  get value() {
    return this.#value;
  }

  set value(text) {
    this.#value = this.input.placeholder = text;
    if (document.activeElement !== this.input) this.input.value = text;
  }

  /** @param {string[]} values */
  suggest(values) {
    this.#list.replaceChildren(...[...new Set(values)].map((value) => html('option', { value })));
  }
}

/** The entity and split values on show. Until a person types, it picks some that have rows. */
export class Choices {
  #declared;
  #entity;
  /** @type {Map<string, Field>} */
  #splits;
  #settled = false;
  #lookedAt = -Infinity;
  #looking = Promise.resolve();

  /** @param {import('./api.js').Declared} declared @param {() => void} changed */
  constructor(declared, changed) {
    const typed = () => {
      this.#settled = true;
      changed();
    };
    this.#declared = declared;
    this.#entity = declared.entity === null ? null : new Field(declared.entity, typed);
    this.#splits = new Map((declared.type === 'TOPK' ? declared.splits : []).map((name) => [name, new Field(name, typed)]));
    this.labels = [this.#entity ?? [], ...this.#splits.values()].flat().map((field) => field.label);
    if (this.#splits.size) {
      // Suggestions are a help, and the read itself reports an outage.
      this.#entity?.input.addEventListener('change', () =>
        samples(declared, this.#entity?.value).then((found) => this.#suggestSplits(found), () => {}));
    }
  }

  /** @returns {Promise<{entity?: string, dimensionValues?: Record<string, string>}>} the part of a request's body */
  async chosen() {
    if (!this.#settled) {
      if (performance.now() - this.#lookedAt > LOOK_AGAIN_MILLIS) {
        this.#lookedAt = performance.now();
        this.#looking = this.#look();
      }
      await this.#looking;
    }
    const splits = [...this.#splits].map(([name, field]) => [name, field.value]);
    return {
      ...(this.#entity && { entity: this.#entity.value }),
      ...(splits.length && { dimensionValues: Object.fromEntries(splits) }),
    };
  }

  async #look() {
    const found = await samples(this.#declared);
    this.#entity?.suggest(found.map((sample) => sample.entity ?? ''));
    this.#suggestSplits(found);
    if (found.length && !this.#settled) {
      this.#settled = true;
      if (this.#entity) this.#entity.value = found[0].entity ?? '';
      this.#splits.forEach((field, name) => (field.value = found[0].splits[name]));
    }
  }

  /** @param {import('./api.js').Sample[]} found */
  #suggestSplits(found) {
    this.#splits.forEach((field, name) => field.suggest(found.map((sample) => sample.splits[name])));
  }
}
