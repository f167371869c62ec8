import { escapeHidden } from '../hidden-text.ts';
import { own, type Json, type JsonObject } from '../json.ts';
import { inLanguage, phrase, type Phrase } from '../phrase.ts';
import { partOf } from '../runs/evidence.ts';
import type { FieldView } from '../runs/fields.ts';
import { afterEdit } from '../runs/leaves.ts';
import type { ApprovalRequest, PresentRow } from '../runs/waits.ts';
import type { CallDescription, ShownValue } from './description.ts';
import { previewOfHtml } from './html-preview.ts';
import { capitalized, labelKeyOf, labelsFor } from './names.ts';
import { parameterLabels } from './parameter-labels.ts';
import type { Reader } from './reader.ts';
import { deedOnTable, describeRow } from './table-rows.ts';
import { builtinDeedOf, deedByName, titleByName } from './tool-titles.ts';

interface MailPart {
  label: Phrase;
  layout: ShownValue['layout'];
}

/** In the order of a mail. */
const mailParts: Record<string, MailPart> = {
  from: { label: phrase('From', 'Von'), layout: 'header' },
  to: { label: phrase('To', 'An'), layout: 'header' },
  cc: { label: phrase('Cc', 'Cc'), layout: 'header' },
  bcc: { label: phrase('Bcc', 'Bcc'), layout: 'header' },
  subject: { label: phrase('Subject', 'Betreff'), layout: 'header' },
  text: { label: phrase('Text', 'Text'), layout: 'body' },
  body: { label: phrase('Body', 'Inhalt'), layout: 'body' },
  html: { label: phrase('Formatted text', 'Formatierter Text'), layout: 'body' },
  attachments: { label: phrase('Attachments', 'Anhänge'), layout: 'header' },
};

function looksLikeMail(tool: string, values: JsonObject): boolean {
  return /^(?:g?mail|outlook)\./.test(tool)
    ? 'text' in values || 'html' in values || 'subject' in values
    : 'to' in values && 'subject' in values;
}

/** A calendar takes HTML in an event's description, which mostly is plain text all the same. */
function isCalendarHtml(tool: string, name: string, value: Json): boolean {
  const hasTags = typeof value === 'string' && /<[a-z!]/i.test(value);
  return /^(?:outlook_)?calendar\./.test(tool) && name === 'description' && hasTags;
}

type Call = Pick<ApprovalRequest, 'tool' | 'input'> & Partial<ApprovalRequest> & { row?: PresentRow };

/** `edits` are shown in place of what was proposed, and are marked. */
export function describeCall(call: Call, reader: Reader, edits: JsonObject = {}): CallDescription {
  const { tool, titles, input, fixed = [], origins = {}, edit, inputLabels = {} } = call;
  const all = { ...input, ...edits };
  const extractions =
    Object.keys(edits).length > 0 ? afterEdit(input, all, call.extractions) : call.extractions;
  const builtin = call.replacesBuiltin || titles ? undefined : builtinDeedOf(tool);
  const onTable = builtin && deedOnTable(tool, all);
  const deed = inLanguage(onTable ?? builtin ?? deedByName(tool, titles), reader.language);
  const isMail = looksLikeMail(tool, all);
  const partNamed = (name: string) => (isMail ? own(mailParts, name) : undefined);
  const names = [
    ...new Set([...Object.keys(isMail ? mailParts : {}).filter((name) => name in all), ...Object.keys(all)]),
  ];
  const labels = labelsFor(names, (name) => {
    const known = partNamed(name)?.label ?? (builtin && own(parameterLabels, name));
    return known ? inLanguage(known, reader.language) : own(inputLabels, name);
  });
  const values = names.map((name): ShownValue => {
    const value = own(all, name) ?? null;
    const isHtml = (isMail && name === 'html') || (!!builtin && isCalendarHtml(tool, name, value));
    return {
      name,
      label: labels.get(name) ?? name,
      labels: inputLabels,
      value,
      origins: (own(origins, name) ?? []).map(escapeHidden),
      ...(extractions && { extractions: partOf(name, extractions) }),
      isFixed: fixed.includes(name),
      isEdited: Object.hasOwn(edits, name) || Object.hasOwn(edit?.before ?? {}, name),
      proposed: own(input, name),
      layout: isHtml ? 'body' : partNamed(name)?.layout,
      preview: isHtml && typeof value === 'string' ? previewOfHtml(value) : undefined,
    };
  });
  const labelOf = (column: string) => own(inputLabels, labelKeyOf(['values', column]));
  // An edit that names another row makes the one that was read beside the point.
  const present = 'table' in edits || 'id' in edits ? undefined : call.row;
  const row = onTable ? describeRow(tool, all, { present, labelOf }, reader) : undefined;
  const title = builtin ? capitalized(deed) : titleByName(tool, titles);
  return { tool, deed, title, ...(titles && { hasOwnTitle: true }), isMail, values, row };
}

/** Under their names, by which templates know them. */
export function describeFields(fields: Record<string, FieldView>): ShownValue[] {
  return Object.entries(fields).map(([name, field]) => ({
    name,
    label: escapeHidden(name),
    ...('value' in field
      ? { value: field.value, origins: field.origins.map(escapeHidden), extractions: field.extractions }
      : { value: null, noValue: field.noValue, origins: [] }),
  }));
}

/** Under their labels, for those who are asked, and may never have seen the workflow. */
export function describeShownFields(
  fields: Record<string, FieldView>,
  labels: Record<string, string> = {},
): ShownValue[] {
  const distinct = labelsFor(Object.keys(fields), (name) => own(labels, name));
  return describeFields(fields).map((shown) => ({
    ...shown,
    label: distinct.get(shown.name) ?? shown.label,
    labels,
  }));
}

/** The labels of the parts of an object that is at `path` inside a shown value. */
export function partLabelsOf(
  { name, labels }: Pick<ShownValue, 'name' | 'labels'>,
  path: readonly (string | number)[],
  parts: string[],
): Map<string, string> {
  if (!labels) return new Map(parts.map((part) => [part, escapeHidden(part)]));
  return labelsFor(parts, (part) => own(labels, labelKeyOf([name, ...path, part])));
}

/** What the value at `path` inside a shown value is called, from which `writeForReader` tells what it is. */
export function namesAt(
  { name, labels = {} }: Pick<ShownValue, 'name' | 'labels'>,
  path: readonly (string | number)[],
): string[] {
  const label = own(labels, labelKeyOf([name, ...path]));
  return [path.findLast((key) => typeof key === 'string') ?? name, ...(label ? [label] : [])];
}
