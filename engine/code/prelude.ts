import { datePrelude } from './prelude-dates.ts';

/**
 * JavaScript that runs inside QuickJS before a user's code. It sets up the globals, and gives the function that calls the
 * code. Its only way out is `host`, which takes and gives JSON text and is answered by helpers.ts.
 */
export const prelude = String.raw`(host, { mark, filterNames }) => {
  const { parse, stringify } = JSON;
  // The time, and the state of the random numbers. Each job brings its own.
  let now, a, b, c, d;

  const marked = new RegExp('"' + mark + '(-?\\d+)"', 'g');
  const print = (JSON.stringify = (whole, replacer, space) => {
    const text = stringify(whole, Array.isArray(replacer) ? replacer : function (key, given) {
      const value = typeof replacer === 'function' ? replacer.call(this, key, given) : given;
      return typeof value === 'bigint' ? mark + value : value;
    }, space);
    return text?.includes(mark) ? text.replace(marked, '$1') : text;
  });

  const decode = (text) => text.includes(mark)
    ? parse(text, (_, value) => typeof value === 'string' && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value)
    : parse(text);

  // JSON.stringify would silently turn these into null or {}, or drop them.
  const encode = (whole) => stringify(whole, function (key, value) {
    const refuse = (english, german) => {
      const subject = Array.isArray(this) ? ['a value', 'Ein Wert'] : key ? ['"' + key + '"', '„' + key + '“'] : ['the result', 'Das Ergebnis'];
      const { problem } = parse(host('refuse', stringify([subject[0] + ' is ' + english, subject[1] + ' ist ' + german])));
      throw new TypeError(problem);
    };
    switch (typeof value) {
      case 'bigint': return mark + value;
      case 'number': return Number.isFinite(value) ? value : refuse(value + '. Something that it is made of may be missing, or be no number', value + '. Vielleicht fehlt ein Wert der Rechnung, oder er ist keine Zahl');
      case 'function': case 'symbol': return refuse('a ' + typeof value + ', which a field cannot hold', 'vom Typ ' + typeof value + ', den kein Feld aufnehmen kann');
      case 'undefined': return Array.isArray(this) ? refuse('undefined. Give null for no value', 'undefined. Geben Sie null für „kein Wert“ zurück') : value;
    }
    if (this[key] instanceof RealDate) return value?.slice(0, isDay(this[key]) ? -'T00:00:00.000Z'.length : undefined) ?? refuse('an invalid date', 'ein ungültiges Datum');
    if (value instanceof RegExp) refuse('a RegExp. Give a pattern as text', 'ein RegExp. Geben Sie ein Muster als Text an');
    if (value instanceof Promise) refuse('a promise. Code cannot wait for anything', 'ein Promise. Code kann auf nichts warten');
    if (value instanceof Map || value instanceof Set || value instanceof Iterator) refuse('no list. Make it one, as in [...items]', 'keine Liste. Machen Sie eine daraus, etwa mit [...items]');
    return value;
  });

  const ask = (helper, ...args) => {
    const isSimple = args.every((arg) => arg === undefined || typeof arg === 'string' || Number.isFinite(arg));
    const answer = decode(host(helper, isSimple ? stringify(args) : encode(args.map((arg) => arg ?? null))));
    if ('problem' in answer) throw new Error(answer.problem);
    return answer.value;
  };

  globalThis.round = (value, places = 0) => ask('round', value, places);
  globalThis.filters = Object.fromEntries(filterNames.map((name) => [name, (...args) => ask('filter', name, ...args)]));

  const show = (value) => {
    if (typeof value !== 'object' || value instanceof Error) return String(value);
    const readable = (_, part) => part instanceof Map || part instanceof Set ? [...part] : part;
    try { return print(value, readable); } catch { return String(value); }
  };
  const log = (...values) => void ask('log', values.map(show).join(' '));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  JSON.parse = (text, reviver) => {
    const value = parse(text, reviver);
    return reviver || !/\d{16}/.test(text) ? value : ask('filter', 'parse_json', String(text));
  };

  const { RealDate, isDay } = (${datePrelude})(ask, () => now);

  // QuickJS has no Intl, and its own versions of these ignore the locale.
  Number.prototype.toLocaleString = BigInt.prototype.toLocaleString = function (locale, options) {
    return ask('formatNumber', this.valueOf(), locale, options);
  };
  String.prototype.localeCompare = function (other, locale, options) {
    return ask('compare', String(this), String(other), locale, options);
  };

  // The generator sfc32.
  Math.random = () => {
    const sum = (a + b + d++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return (sum >>> 0) / 2 ** 32;
  };

  // Only an Error knows its line, so whatever else is thrown becomes one.
  const asError = (value) => value instanceof Error ? value : new Error(show(value));

  const returnIn = (line, value) => (ask('noteReturn', line), value);

  return (withFields, values, ...numbers) => {
    [now, a, b, c, d] = numbers;
    return encode(withFields(Object.setPrototypeOf(decode(values), null), asError, returnIn)()) ?? 'null';
  };
}`;
