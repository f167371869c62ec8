import { stringifyJson } from '../json.ts';
import { mapPhrase, phrase, type Phrase } from '../phrase.ts';
import { filesOf, isMissing, type Extraction, type JsonPath } from '../runs/evidence.ts';
import type { Note, ShownValue, WaitDescription } from './description.ts';
import { keysOfPath, pathInWords } from './names.ts';
import { writeForReader } from './plain-values.ts';
import { translatorFor, type Reader } from './reader.ts';
import { namesAt, partLabelsOf } from './values.ts';

const mostListed = 10;

/** The same for an extraction wherever its value has been copied. */
export function identityOf({ name, value, files }: Extraction): string {
  return stringifyJson([name, value, files]);
}

export function extractionsOf(values: readonly ShownValue[]): Extraction[] {
  return values.flatMap(({ extractions = [] }) => extractions);
}

/** The files that the values of a wait were taken from. */
export function documentsOf({ call, context, documents = [] }: WaitDescription): string[] {
  return [...new Set([...filesOf(extractionsOf([...(call?.values ?? []), ...context])), ...documents])];
}

/** @param except Those that are dealt with elsewhere, such as the ones in the input of a call. */
export function missingAmong(
  values: readonly ShownValue[],
  except: readonly Extraction[] = [],
): Extraction[] {
  const missing = new Map(
    extractionsOf(values)
      .filter(isMissing)
      .map((each) => [identityOf(each), each]),
  );
  for (const each of except) missing.delete(identityOf(each));
  return [...missing.values()];
}

/** Such as "Lines 2 › Price: 12.50". A value from which a shown one was worked out has only its field's name to go by. */
function describeMissing(extraction: Extraction, values: readonly ShownValue[], reader: Reader): string {
  const { name, value, path, derived } = extraction;
  const shown = derived ? undefined : values.find(({ extractions }) => extractions?.includes(extraction));
  const names = shown ? namesAt(shown, path) : namesAt({ name }, keysOfPath(name));
  const label = shown ? labelAt(shown, path) : pathInWords(name);
  return `${label}: ${writeForReader(value, names, reader) ?? stringifyJson(value)}`;
}

function labelAt(shown: ShownValue, path: JsonPath): string {
  return path.reduce<string>((above, key, depth) => {
    if (typeof key === 'number') return `${above} ${key + 1}`;
    const label = partLabelsOf(shown, path.slice(0, depth), [key]).get(key) ?? key;
    // The columns of a table's row are shown without a heading.
    return depth === 0 && shown.name === 'values' ? label : `${above} › ${label}`;
  }, shown.label);
}

/** Warns of the extractions that were looked for in vain, under the labels that they have among `values`. */
export function notesOnMissing(
  missing: readonly Extraction[],
  values: readonly ShownValue[],
  reader: Reader,
): Note[] {
  if (missing.length === 0) return [];
  const t = translatorFor(reader);
  const listed = missing.slice(0, mostListed).map((each) => describeMissing(each, values, reader));
  const more = missing.length - listed.length;
  return [
    {
      tone: 'bad',
      title:
        missing.length === 1
          ? t('A value is not in the document', 'Ein Wert steht nicht im Dokument')
          : t(
              `${missing.length} values are not in the document`,
              `${missing.length} Werte stehen nicht im Dokument`,
            ),
      text: t(
        'The model may have misread, worked out or invented this. Compare it with the document.',
        'Das Modell hat das womöglich falsch gelesen, errechnet oder erfunden. Vergleichen Sie es mit dem Dokument.',
      ),
      quote: [...listed, ...(more > 0 ? [t(`and ${more} more`, `und ${more} weitere`)] : [])].join('\n'),
    },
  ];
}

/** For front ends that cannot show the document: where a value stands, in a few words. */
export function describePlace({ extractions = [] }: ShownValue): Phrase | undefined {
  const [first] = extractions;
  if (!first) return undefined;
  const found = extractions.length - extractions.filter(isMissing).length;
  const isPlain = extractions.length === 1 && !first.derived && first.path.length === 0;
  if (!isPlain)
    return phrase(
      `${found} of ${extractions.length} values behind it are in the document`,
      `${found} von ${extractions.length} zugrunde liegenden Werten stehen im Dokument`,
    );
  if (!first.place) return phrase('not in the document', 'nicht im Dokument');
  const { page, line } = first.place;
  const where =
    page === null ? phrase('in the document', 'im Dokument') : phrase(`on page ${page}`, `auf Seite ${page}`);
  return mapPhrase(where, (text) => `${text}: ${stringifyJson(line)}`);
}
