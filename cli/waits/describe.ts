import { escapeHidden } from '../../schemas/hidden-text.ts';
import { en } from '../../schemas/phrase.ts';
import type { InboxItem, Settled } from '../../schemas/runs/waits.ts';
import { describeWait } from '../../schemas/waits/describe.ts';
import type {
  CallDescription,
  Note,
  RowChange,
  ShownValue,
  Wait,
  WaitDescription,
  WaitState,
} from '../../schemas/waits/description.ts';
import { describePlace } from '../../schemas/waits/evidence.ts';
import { previewAsText } from '../../schemas/waits/html-preview.ts';
import { describeOrigins } from '../../schemas/waits/origins.ts';
import { plainReader } from '../../schemas/waits/plain-reader.ts';
import { styled, timeOf, wrap, type Line, type Style } from '../terminal/text.ts';
import {
  fieldRows,
  layOut,
  leavesOf,
  nameOf,
  quoted,
  showValue,
  valueRows,
  type Row,
} from '../terminal/values.ts';

export function describeForTerminal(wait: Wait, state?: WaitState): WaitDescription {
  return describeWait(wait, { ...plainReader, formatTime: timeOf }, state);
}

export function indented(text: string, columns: number, style?: Style): Line[] {
  return wrap(text, Math.max(columns - 3, 8)).map((piece) => ['  ', style ? styled(style, piece) : piece]);
}

function quoteLines(text: string, columns: number): Line[] {
  return quoted(escapeHidden(text.replaceAll('\r\n', '\n')), columns);
}

export function noteLines({ title, text, quote }: Note, columns: number): Line[] {
  return [
    ...indented(title, columns, 'yellow'),
    ...(text ? indented(text, columns) : []),
    ...(quote ? quoteLines(quote, columns) : []),
  ];
}

/** One row for each value inside it, under the name by which it is edited. */
function sentRows({ name, value, proposed, origins, isFixed }: ShownValue): Row[] {
  const before = proposed === undefined ? [] : leavesOf({ [name]: proposed }, { opensLists: true });
  const proposedTexts = new Map(before.map((leaf) => [leaf.name, showValue(leaf.value)]));
  return leavesOf({ [name]: value }, { opensLists: true }).map((leaf) => {
    const text = showValue(leaf.value);
    const isEdited = proposedTexts.get(leaf.name) !== text;
    const remark = isEdited ? ' (edited)' : isFixed ? ' (fixed)' : '';
    return { label: leaf.name + remark, text, isExternal: !isEdited && origins.length > 0 };
  });
}

/** What the table holds now, in the columns that are replaced and in those that stay. */
function rowLines({ columns: cells, remark }: RowChange, columns: number): Line[] {
  const rows = cells.flatMap(({ name, before, after, isWritten }) => {
    const present = isWritten ? before : after;
    return present === undefined ? [] : valueRows({ [name]: present });
  });
  return [...(remark ? indented(remark, columns, 'dim') : []), ...layOut(rows, columns)];
}

/** The values stay as they are typed in an edit, and so are not written for a reader. */
function callLines(call: CallDescription, columns: number): Line[] {
  const { tool, title, hasOwnTitle, sentence, caption, values, row } = call;
  const previews = values.flatMap(({ name, preview }) =>
    preview
      ? [
          styled('dim', `  How ${nameOf(name)} reads:`),
          ...quoteLines(previewAsText(preview, plainReader), columns),
        ]
      : [],
  );
  return [
    ...(sentence ? indented(`${sentence} (${tool})`, columns) : []),
    ...(caption ? indented(`${hasOwnTitle ? `${title}, ` : ''}${tool}: ${caption}`, columns) : []),
    ...(values.length ? layOut(values.flatMap(sentRows), columns) : ['    It is called without values.']),
    ...previews,
    ...(row ? rowLines(row, columns) : []),
  ];
}

/** Each outside source, with the values that it shaped. */
function legendLines(values: ShownValue[], columns: number): Line[] {
  const shaped = new Map<string, Set<string>>();
  for (const { name, origins } of values) {
    for (const source of describeOrigins(origins, plainReader))
      shaped.set(source, (shaped.get(source) ?? new Set<string>()).add(name));
  }
  if (shaped.size === 0) return [];
  const sources = [...shaped].map(([source, names]) => `${source} (${[...names].map(nameOf).join(', ')})`);
  const legend = wrap(`came from outside: ${sources.join('; ')}`, Math.max(columns - 5, 8));
  return legend.map((piece, index) => styled('yellow', `  ${index ? ' ' : '!'} ${piece}`));
}

/** Where the values that an agent has taken from files stand there. */
export function evidenceLines(values: ShownValue[], columns: number): Line[] {
  const rows = values.flatMap((shown) => {
    const evidence = describePlace(shown);
    const place = evidence && en(evidence);
    return place === undefined ? [] : { label: nameOf(shown.name), text: escapeHidden(place) };
  });
  return rows.length ? [styled('dim', '  Evidence:'), ...layOut(rows, columns)] : [];
}

/** Shows exactly what will be sent, and shortens nothing. */
export function contentLines(
  { heading, notes, quote, call, context, prompt, footnotes }: WaitDescription,
  columns: number,
): Line[] {
  return [
    ...(heading === undefined ? [] : quoteLines(heading, columns)),
    ...notes.flatMap((note) => noteLines(note, columns)),
    ...(quote === undefined ? [] : quoteLines(quote, columns)),
    ...(call ? callLines(call, columns) : []),
    ...(context.length
      ? [styled('dim', '  For reference, not sent:'), ...layOut(fieldRows(context), columns)]
      : []),
    ...legendLines([...(call?.values ?? []), ...context], columns),
    ...evidenceLines([...(call?.values ?? []), ...context], columns),
    ...(prompt ? quoteLines(prompt, columns) : []),
    ...footnotes.flatMap((footnote) => indented(footnote, columns)),
  ];
}

/** An item of the inbox, under a heading that says where it belongs. */
export function waitLines(item: InboxItem, columns: number, state?: WaitState): Line[] {
  const { workflow, number, runTitle, stepName, step } = item;
  const description = describeForTerminal(item, state);
  const place = `  ${workflow} #${number}${runTitle ? ` (${runTitle})` : ''}${stepName ? `, ${stepName}` : step ? `, step ${step}` : ''}`;
  return [[styled('bold', description.title), styled('dim', place)], ...contentLines(description, columns)];
}

/** Undefined if a decision has ended its wait. */
export function describeMissing({ missing, replacedBy }: Settled): string | undefined {
  if (missing === undefined) return undefined;
  const done = replacedBy
    ? `Your edit has made the new approval ${replacedBy}.`
    : 'Your approval is counted.';
  return `${done} ${missing} more ${missing === 1 ? 'person has' : 'people have'} to approve.`;
}
