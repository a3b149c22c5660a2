// @ts-check
// Builds elements. Text only ever becomes a text node, so nothing that a user wrote is read as markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @template {Element} E
 * @param {E} node @param {Record<string, string | number>} attributes @param {(Node | string)[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Record<string, string | number>} [attributes] @param {...(Node | string)} children
 */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...(Node | string)} children */
export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/**
 * Hides an element that has no text. Unchanged text is left alone, which keeps a selection and spares a screen reader.
 * @param {HTMLElement} element @param {string | null} text
 */
export function say(element, text) {
  element.hidden = !text;
  if (element.textContent !== (text ?? '')) element.textContent = text;
}

/** Groups the thousands, and keeps every digit. @param {number | string} number */
export const digits = (number) => String(number).replace(/^-?\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));

/** @param {string} name @param {[value: string, text: string][]} options @param {() => void} changed */
export function dropdown(name, options, changed) {
  const select = html('select', { 'aria-label': name }, ...options.map(([value, text]) => html('option', { value }, text)));
  select.addEventListener('change', changed);
  return { select, label: html('label', {}, name, select) };
}

/** @param {string} name @param {() => void} changed */
export function textField(name, changed) {
  const input = html('input', { 'aria-label': name, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' });
  input.addEventListener('input', changed);
  return { input, label: html('label', {}, name, input) };
}
