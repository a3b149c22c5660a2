// @ts-check
import { Address } from './address.js';
import { MOST_ROWS, samples } from './api.js';
import { Picker } from './picker.js';
import { go, pickedSplits } from './steps.js';

const LOOK_AGAIN_MILLIS = 3000;
const FIRST_LOOK = 50;

/** The entity and the split values that a read needs. Where the address has none, it picks some that have rows. */
export class Choices {
  #declared;
  #entity;
  #splits;
  /** The last look that found nothing. */
  #missed = { address: '', at: 0 };

  /** @param {import('./api.js').Declared} declared */
  constructor(declared) {
    this.#declared = declared;
    /** @param {string | null} entity @param {string} stay */
    const chooseEntity = (entity, stay) => narrow(new Address().with({ entity }), null, stay);
    /** @param {string | null} entity */
    const look = (entity) => samples(declared, MOST_ROWS, { entity, period: new Address().one('period') });
    this.#entity = declared.entity === null ? null : new Picker(declared.entity, {
      suggest: async () => (await look(null)).map((sample) => sample.entity),
      typed: chooseEntity,
      picked: chooseEntity,
    });
    this.#splits = new Map((declared.type === 'TOPK' ? declared.splits : []).map((field) => [field, new Picker(field, {
      suggest: async () => (await look(new Address().one('entity'))).map(({ splits }) => splits[field]),
      typed: (text, stay) => narrow(new Address().withWhere(field, text), field, stay),
      picked: (value, stay) => narrow(new Address().withWhere(field, value), field, stay),
    })]));
    this.elements = [this.#entity ?? [], ...this.#splits.values()].flat().map((picker) => picker.element);
  }

  /** @param {Address} address */
  show(address) {
    this.#entity?.show(address.one('entity'));
    this.#splits.forEach((picker, field) => picker.show(address.where.get(field) ?? null));
  }

  /** @param {Address} address */
  async complete(address) {
    const { where } = address;
    const entity = address.one('entity');
    const open = [...this.#splits.keys()].filter((field) => !where.has(field));
    const whole = !open.length && (!this.#entity || entity !== null);
    const looked = this.#missed.address === String(address) && performance.now() - this.#missed.at < LOOK_AGAIN_MILLIS;
    if (whole || looked) return address;

    const sample = (await samples(this.#declared, FIRST_LOOK, { entity: open.length ? entity : null, period: address.one('period') }))
      .find(({ splits }) => Object.entries(splits).every(([field, value]) => (where.get(field) ?? value) === value));
    if (!sample) {
      this.#missed = { address: String(address), at: performance.now() };
      return address;
    }
    return open.reduce((more, field) => more.withWhere(field, sample.splits[field]), address.with({ entity: sample.entity }));
  }

  /** What to say in place of an empty answer, which proves nothing while a choice is open. @param {Address} address */
  prompt(address) {
    const open = [...this.#splits.keys()].filter((field) => !address.where.has(field));
    if (this.#declared.entity !== null && address.one('entity') === null) open.unshift(this.#declared.entity);
    return open.length ? `A first look found no rows. Choose the ${open.join(' and the ')}, or wait for events.` : null;
  }

  /** @param {Address} address @returns {import('./api.js').Body} with the address's period, or its filters if it is a rollup's */
  body(address) {
    const period = this.#declared.type === 'TOPK' ? address.one('period') : null;
    const values = new Map([...this.#splits.keys()].map((field) => [field, '']));
    address.where.forEach((value, field) => values.set(field, value));
    return {
      ...(this.#entity && { entity: address.one('entity') ?? '' }),
      ...(values.size && { dimensionValues: Object.fromEntries(values) }),
      ...(period !== null && { period }),
    };
  }
}

/**
 * Goes to another entity or split. What the page picked had rows only beside the old one, so it is left open again.
 * @param {Address} address @param {string | null} chosen the split that a person has set @param {string} stay
 */
function narrow(address, chosen, stay) {
  const others = pickedSplits().filter((field) => field !== chosen);
  if (address.equals(new Address())) go(address, { picked: others });
  else go(others.reduce((fewer, field) => fewer.withWhere(field, null), address), { stay, picked: [] });
}
