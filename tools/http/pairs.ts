import type { Placement } from '../../schemas/definitions/integration.ts';
import { own, stringifyJson, textOrJson, type Json } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';

/** One entry of a query, a form or the headers. */
export type Pair = [name: string, value: Json];

const separators = { comma: ',', space: ' ', pipe: '|' };

/** Without a style, a list repeats its name. Null is left out. */
export function pairsOf(values: Pair[], placements: Record<string, Placement> = {}): Pair[] {
  const senders = new Map<string, string>();
  return values.flatMap(([key, value]) => {
    const { name = key, style } = own(placements, key) ?? {};
    const pairs = value === null ? [] : styled(name, value, style).filter(([, item]) => item !== null);
    // Else a value that a model chose could pass for one that is fixed.
    for (const [sent] of pairs) {
      const other = senders.get(sent) ?? key;
      if (other !== key)
        throw new ToolFault(
          'refused',
          phrase(
            `"${other}" and "${key}" both set "${sent}"`,
            `„${other}“ und „${key}“ setzen beide „${sent}“`,
          ),
        );
      senders.set(sent, key);
    }
    return pairs;
  });
}

function styled(name: string, value: Json, style: Placement['style']): Pair[] {
  if (style === 'json') return [[name, stringifyJson(value)]];
  if (typeof value !== 'object' || value === null) return [[name, value]];
  if (style === undefined) return Array.isArray(value) ? value.map((item) => [name, item]) : [[name, value]];
  if (style === 'brackets') {
    return Object.entries(value).flatMap(([key, child]) => {
      if (/[[\]]/.test(key))
        throw new ToolFault(
          'refused',
          phrase(
            `the keys of "${name}" cannot hold brackets`,
            `Die Schlüssel von „${name}“ dürfen keine eckigen Klammern enthalten`,
          ),
        );
      return styled(`${name}[${key}]`, child, style);
    });
  }
  const items = (Array.isArray(value) ? value : Object.entries(value).flat()).filter((item) => item !== null);
  const texts = items.map(textOrJson);
  if (texts.some((text) => text.includes(separators[style]))) {
    throw new ToolFault(
      'refused',
      phrase(
        `an item of "${name}" holds a ${style}, which separates the items`,
        `Ein Eintrag von „${name}“ enthält das Zeichen, das die Einträge trennt (${style})`,
      ),
    );
  }
  return texts.length ? [[name, texts.join(separators[style])]] : [];
}
