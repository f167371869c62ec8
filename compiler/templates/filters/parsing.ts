import { parseXml, XmlElement, XmlText } from '@rgrove/parse-xml';
import { parseForeignJson, type Json } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import { de, en, mapPhrase, phrase, phraseOf } from '../../../schemas/phrase.ts';
import { ValueError } from '../../errors.ts';
import { spendOnParsing } from '../../slice.ts';
import { isFile, quote } from '../../values/text.ts';
import type { Filter } from '../context.ts';
import { plain, print } from '../drops.ts';

function parsing(format: string, parse: (text: string) => Json): Filter {
  return (_, raw) => {
    const value = plain(raw);
    if (value === null) return undefined;
    if (isFile(value))
      throw new ValueError(
        phrase(
          `it needs text, not a file. Take the file's text with files.read.`,
          'Nötig ist ein Text, keine Datei. Holen Sie den Text der Datei mit files.read.',
        ),
      );
    if (typeof value === 'object')
      throw new ValueError(
        phrase(`it needs text, not ${en(quote(value))}.`, `Nötig ist ein Text, nicht ${de(quote(value))}.`),
      );
    const text = print(value).trim();
    spendOnParsing(text, /[<&=,[{]/g, 50);
    try {
      return parse(text);
    } catch (error) {
      if (!(error instanceof Error) || error instanceof ValueError) throw error;
      const cause = mapPhrase(phraseOf(error), (message) => message.split('\n', 1)[0] ?? '');
      throw new ValueError(
        phrase(
          `the text cannot be read as ${format}: ${en(cause)}.`,
          `Der Text lässt sich nicht als ${format} lesen: ${de(cause)}.`,
        ),
      );
    }
  };
}

/** Each sender chooses its own prefixes for namespaces, so a path must not depend on them. */
const localName = (name: string) => name.slice(name.indexOf(':') + 1);

/** All values stay text, so that 0049 or an amount keeps its digits. */
function contentOf(
  { attributes, children }: Pick<XmlElement, 'attributes' | 'children'>,
  depth: number,
): Json {
  // An element can take two levels: a list, and an object in it.
  if (depth > limits.nestingDepth)
    throw new ValueError(phrase('the XML is nested too deeply.', 'Das XML ist zu tief verschachtelt.'));
  const members = new Map<string, Json[]>();
  const add = (name: string, value: Json) => members.get(name)?.push(value) ?? members.set(name, [value]);
  for (const [name, value] of Object.entries(attributes)) {
    if (!/^xmlns(:|$)/.test(name)) add(`_${localName(name)}`, value);
  }
  let text = '';
  for (const child of children) {
    if (child instanceof XmlElement) add(localName(child.name), contentOf(child, depth + 2));
    else if (child instanceof XmlText) text += child.text;
  }
  if (members.size === 0) return text.trim();
  if (text.trim()) add('_text', text.trim());
  return Object.fromEntries(
    [...members].map(([name, all]) => [name, all.length > 1 ? all : (all[0] ?? null)]),
  );
}

export const parsingFilters: Record<string, Filter> = {
  parse_json: parsing('JSON', (text) => parseForeignJson(text)),
  // The parser neither loads nor expands what a DOCTYPE declares.
  parse_xml: parsing('XML', (text) => {
    const { root } = parseXml(text);
    return contentOf({ attributes: {}, children: root ? [root] : [] }, 0);
  }),
  // XML does not say whether an element that stands alone is a list of one.
  as_list: (_, value) => [plain(value) ?? []].flat(),
};
