// @ts-check
import { Address } from './address.js';
import { amongField } from './among.js';
import { MOST_ROWS, position, topks } from './api.js';
import { sliding } from './bars.js';
import { Choices } from './choices.js';
import { byId } from './dom.js';
import { limitField } from './fields.js';
import { patch } from './patch.js';
import { PeriodField } from './periods.js';
import { Picker } from './picker.js';
import { merged } from './problems.js';
import { standings } from './standings.js';
import { choose } from './steps.js';
import { VersusField } from './versus.js';

const AROUND = 1;

/** The top of a ranking or some chosen rows of it, and the position of one value. @param {import('./api.js').Declared} declared @returns {import('./app.js').View} */
export function rankingView(declared) {
  const choices = new Choices(declared);
  const suggest = async () =>
    (await topks(declared, { ...choices.body(new Address()), limit: MOST_ROWS })).topks.map((row) => row.value);
  /** @param {string | null} value @param {string} stay */
  const seek = (value, stay) => choose({ find: value || null }, stay);
  const periods = declared.periods ? new PeriodField(declared) : null;
  const limit = limitField('Rows');
  const find = new Picker(`Find ${declared.dimension}`, { blank: 'whole value', suggest, typed: seek, picked: seek });
  const among = amongField(suggest);
  const versus = new VersusField(declared, periods);
  let latest = declared;

  return {
    controls: [...(periods ? [periods.element] : []), ...choices.elements, limit.element, find.element, among.element, versus.element, among.chips],

    async complete(address, now) {
      return choices.complete(await periods?.complete(address, latest.status?.wallClock ? now : latest.asOf) ?? address);
    },

    show(address, listed, all) {
      latest = listed;
      periods?.show(address);
      choices.show(address);
      limit.show(address);
      limit.element.hidden = address.all('among').length > 0;
      find.show(address.one('find'));
      among.show(address);
      versus.show(address, all);
    },

    async read(address) {
      const [values, sought, comparison] = [address.all('among'), address.one('find'), await versus.of(address)];
      const chosen = { ...choices.body(address), ...(comparison && { versus: comparison.asked }) };
      // A limit that is no number goes as it is, for the server to refuse.
      const body = { ...chosen, ...(values.length ? { among: values } : { limit: Number(limit.of(address)) || limit.of(address) }) };
      const search = sought ? { ...chosen, value: sought, around: AROUND } : null;
      const [page, found] = await Promise.all([topks(declared, body), search && position(declared, search)]);
      const answer = { ...page, problems: merged(page.problems, found?.problems ?? []) };
      const asked = {
        declared: latest, body, sought, comparison, nothingBefore: !comparison && versus.isChosen(address), prompt: choices.prompt(address),
      };
      return { body, search, answer, draw: () => sliding(byId('result'), () => patch(byId('result'), standings(asked, answer, found))) };
    },
  };
}
