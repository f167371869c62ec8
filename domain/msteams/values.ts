import { escapeHidden } from '../../schemas/hidden-text.ts';
import type { Json } from '../../schemas/json.ts';
import type { ShownValue } from '../../schemas/waits/description.ts';
import { describeOrigins } from '../../schemas/waits/origins.ts';
import { plainParts } from '../../schemas/waits/plain-parts.ts';
import { translatorFor, type Reader } from '../../schemas/waits/reader.ts';
import { lines, type Element } from './elements.ts';

export function labelOf(label: string): Element[] {
  return lines(escapeHidden(label), { isSubtle: true, size: 'Small' });
}

export function markedOptional(label: string, isRequired: boolean): string {
  // The word is the same in both languages.
  return isRequired ? label : `${label} (optional)`;
}

export function warningOf(origins: string[], reader: Reader): Element[] {
  if (origins.length === 0) return [];
  const sources = describeOrigins(origins, reader).join(', ');
  const warning = translatorFor(reader)(
    `Shaped by outside content: ${sources}`,
    `Durch Inhalte von außen geprägt: ${sources}`,
  );
  return lines(escapeHidden(warning), { color: 'Warning', size: 'Small' }, false);
}

/** What users and models wrote has a typeface of its own, so that it cannot pass for the next label. */
export function quoted(text: string): Element[] {
  return lines(escapeHidden(text.replaceAll('\r\n', '\n')), { fontType: 'Monospace' }, false);
}

/** Each plain value inside it gets a label of its own. Nothing is left out, and nothing is invisible. */
export function partsOf(
  shown: Pick<ShownValue, 'name' | 'label' | 'labels' | 'value' | 'origins'>,
  reader: Reader,
): Element[] {
  return plainParts(shown, reader).flatMap(({ label, text, isWord }) => [
    ...labelOf(label),
    ...warningOf(shown.origins, reader),
    ...(isWord ? lines(text, {}, false) : quoted(text)),
  ]);
}

export function labelled(label: string, value: Json, origins: string[], reader: Reader): Element[] {
  return partsOf({ name: label, label, value, origins }, reader);
}
