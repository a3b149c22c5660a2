// @ts-check

/**
 * All that a person has chosen, as it stands after `#`: `topk/shop/purchases/spent?entity=ann&where=category=fruit`.
 * Controls only change the address, and the page only shows it, so a reload, the back button and a link all work.
 */
export class Address {
  #choices;

  constructor(hash = location.hash) {
    const [place, ...query] = hash.replace(/^#/, '').split('?');
    /** Names the ranking or rollup. */
    this.place = place;
    this.#choices = new URLSearchParams(query.join('?'));
  }

  /** @param {import('./api.js').Declared} declared */
  static of({ type, database, table, name }) {
    return new Address([type.toLowerCase(), database, table, name].map(encodeURIComponent).join('/'));
  }

  /** @param {string} name */
  one(name) {
    return this.#choices.get(name);
  }

  /** @param {string} name */
  all(name) {
    return this.#choices.getAll(name);
  }

  /** The value of each split or filter, by field. */
  get where() {
    return new Map(this.all('where').map((pair) => {
      const [field, ...value] = pair.split('=');
      return [field, value.join('=')];
    }));
  }

  /** @param {Record<string, string | string[] | null>} changes null takes a choice back */
  with(changes) {
    const changed = new Address(String(this));
    for (const [name, values] of Object.entries(changes)) {
      changed.#choices.delete(name);
      for (const value of [values ?? []].flat()) changed.#choices.append(name, value);
    }
    return changed;
  }

  /** @param {string} field @param {string | null} value */
  withWhere(field, value) {
    const pairs = [...this.where.set(field, value ?? '')].filter(([name]) => name !== field || value !== null);
    return this.with({ where: pairs.map((pair) => pair.join('=')) });
  }

  /** Whether both make the same choices, in whatever order. @param {Address} other */
  equals(other) {
    const [one, two] = [this, other].map((address) => {
      const choices = new URLSearchParams(address.#choices);
      choices.sort();
      return `${address.place}?${choices}`;
    });
    return one === two;
  }

  toString() {
    const query = String(this.#choices).replace(/%3[AD]/g, decodeURIComponent);
    return `#${this.place}${query && '?'}${query}`;
  }
}
