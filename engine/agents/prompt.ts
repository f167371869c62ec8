import { DateTime } from 'luxon';
import { namesUsedBy } from '../../compiler/templates/references.ts';
import type { FileRef } from '../../schemas/definitions/fields.ts';
import { isJsonObject, own } from '../../schemas/json.ts';
import type { Citation } from '../../schemas/knowledge/sources.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, joinPhrases, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { FieldState } from '../../schemas/runs/fields.ts';
import type { ModelMessage } from '../../schemas/runs/messages.ts';
import type { ActiveStep } from '../active-step.ts';
import { deliveredFilesIn } from '../delivered-files.ts';
import { StepFailure } from '../failures.ts';
import { mergeOrigins, originsOfFields } from '../fields.ts';
import { fenceRule, present, withoutFences } from './fence.ts';
import { type Pictures, sharePictures, showPictures } from './pictures.ts';

type Part =
  | { type: 'content' | 'absent'; text: string }
  | { type: 'unreadable'; text: string; reason: Phrase }
  | ({ type: 'content'; text: string } & Pictures)
  | { type: 'image'; text: string; file: FileRef; pages?: number[] };

/** What a task is given. It is recorded once, so that every turn sees the same. */
export interface Prompt {
  system: string;
  parts: Part[];
  origins: string[];
  citations?: Citation[];
}

/** What a task's skills, documents and global knowledge have for the case at hand. */
export interface Consulted {
  /** To add to the system prompt. Empty if there is nothing to say. */
  system: string;
  /** The fenced sections of documents, numbered. Empty if there are none. */
  found: string;
  citations: Citation[];
  origins: string[];
}

export interface Briefing {
  /** How the system prompt begins. */
  system: string;
  /** A template for the case at hand. It stands before the fields. */
  brief?: string;
  reads: string[];
  consult?: (about: string) => Promise<Consulted>;
}

export async function makePrompt(step: ActiveStep, task: Briefing): Promise<Prompt> {
  const fields = await step.fields(task.reads);
  const parts: Part[] = [];
  const briefed = namesUsedBy(task.brief ?? null);
  if (task.brief !== undefined) {
    const brief = (await step.render(task.brief)) ?? null;
    parts.push({ type: 'content', text: `The task:\n${present(brief, originsOfFields(step.run, briefed))}` });
  }
  for (const name of task.reads) parts.push(...(await partsOf(step, name, own(fields, name))));
  if (parts.reduce((sum, { text }) => sum + text.length, 0) > limits.promptCharacters) {
    throw new StepFailure(
      phrase(
        `The fields that this step reads exceed the limit of ${limits.promptCharacters} characters.`,
        `Die Felder, die dieser Schritt liest, haben mehr als die erlaubten ${limits.promptCharacters.toLocaleString('de')} Zeichen.`,
      ),
    );
  }
  const known = await task.consult?.(parts.map(contentOf).join('\n'));
  if (known?.found) parts.push({ type: 'content', text: known.found });
  const system = [task.system, known?.system, ...standingRules(step)].filter(Boolean).join('\n\n');
  const origins = mergeOrigins(originsOfFields(step.run, [...briefed, ...task.reads]), known?.origins ?? []);
  return { system, parts, origins, citations: known?.citations };
}

/** Without the line that introduces it, and without its fence. */
function contentOf({ type, text }: Part): string {
  return type === 'content' ? withoutFences(text.slice(text.indexOf('\n'))) : '';
}

export function standingRules({ plan, run }: ActiveStep): string[] {
  const { timezone } = plan.workflow;
  const today = DateTime.fromJSDate(run.current.startedAt, { zone: timezone }).toISODate();
  return [fenceRule, `Today is ${String(today)} (${timezone}).`];
}

async function partsOf(step: ActiveStep, name: string, field: FieldState | undefined): Promise<Part[]> {
  if (!field || 'noValue' in field) {
    // A model may have written the reason, from what it read.
    const reason = field ? ` The reason:\n${present(en(field.noValue), ['reason'])}` : '';
    return [{ type: 'absent', text: `The field "${name}" has no value.${reason}` }];
  }
  const items = Array.isArray(field.value) ? field.value : [field.value];
  const files = items.flatMap(
    (item) => step.run.files.find(({ id }) => isJsonObject(item) && item.id === id) ?? [],
  );
  const show = (shown: FileRef[]) =>
    Promise.all(shown.map((file) => filePart(step, `The field "${name}" holds`, file)));
  if (files.length > 0 && files.length === items.length) return show(files);
  return [
    { type: 'content', text: `The field "${name}":\n${present(field.value, field.origins)}` },
    ...(await show(deliveredFilesIn(step, name, field.value))),
  ];
}

export async function filePart({ ports }: ActiveStep, place: string, file: FileRef): Promise<Part> {
  const reading = await ports.files.read(file);
  const { pages } = reading;
  const introduce = (content: string) =>
    `${place} the file with the id ${file.id}:\n${reading.shown ?? present(`File name: ${file.name}\n\n${content}`, ['file'])}`;
  switch (reading.kind) {
    case 'text':
      return { type: 'content', text: introduce(reading.text), ...(pages?.length && { file, pages }) };
    case 'image':
      return { type: 'image', text: introduce('(a picture)'), file, pages };
    case 'unreadable': {
      const reason = describeUnreadable(file, reading.reason);
      return {
        type: 'unreadable',
        text: introduce(`This file cannot be read. ${en(reading.reason)}`),
        reason,
      };
    }
  }
}

function describeUnreadable({ name }: FileRef, cause: Phrase): Phrase {
  return phrase(`"${name}" cannot be read. ${en(cause)}`, `„${name}“ ist nicht lesbar. ${de(cause)}`);
}

/** The prompt for a task that has no use for a file's id, which a small model takes for an IBAN or an order number. */
export function withoutFileIds(prompt: Prompt): Prompt {
  const parts = prompt.parts.map((part) => ({
    ...part,
    text: part.text.replace(/^(The field "[^"]*" holds) the file with the id \w+:/, '$1 a file:'),
  }));
  return { ...prompt, parts };
}

/** The prompt for a model that has turned out not to see. */
export function withoutImages(prompt: Prompt): Prompt {
  const cause = phrase(
    'It is a picture, and this model cannot see pictures.',
    'Es ist ein Bild, und dieses Modell kann keine Bilder sehen.',
  );
  const parts = prompt.parts.map((part): Part => {
    if (part.type === 'content') return { type: 'content', text: part.text };
    if (part.type !== 'image') return part;
    return {
      type: 'unreadable',
      text: `${part.text}\n${en(cause)}`,
      reason: describeUnreadable(part.file, cause),
    };
  });
  return { ...prompt, parts };
}

function picturesOf(part: Part): Pictures | undefined {
  return 'file' in part ? { file: part.file, pages: part.pages ?? [1] } : undefined;
}

export function hasImages({ parts }: Prompt): boolean {
  return parts.some(picturesOf);
}

/** Whether it has pictures, and the text of each of them too, so that a model can do without them. */
export function hasOnlySpareImages(prompt: Prompt): boolean {
  return hasImages(prompt) && prompt.parts.every(({ type }) => type !== 'image');
}

/** Defined if the task was given files, and there is nothing at all that it could read. */
export function whyNothingIsReadable({ parts }: Prompt): Phrase | undefined {
  if (parts.some(({ type }) => type === 'content' || type === 'image')) return undefined;
  const reasons = parts.flatMap((part) => (part.type === 'unreadable' ? [part.reason] : []));
  return reasons.length > 0 ? joinPhrases(reasons, ' ') : undefined;
}

export function openingText({ system, parts }: Prompt): [system: ModelMessage, user: ModelMessage] {
  return [
    { role: 'system', content: system },
    { role: 'user', content: parts.map(({ text }) => text).join('\n\n') || 'Begin.' },
  ];
}

export async function openingMessages({ ports }: ActiveStep, prompt: Prompt): Promise<ModelMessage[]> {
  const [system, user] = openingText(prompt);
  // Plain text, since not every server takes a list of parts.
  if (!hasImages(prompt)) return [system, user];
  const content = [];
  const shares = sharePictures(prompt.parts.map((part) => picturesOf(part)?.pages.length ?? 0));
  for (const [index, part] of prompt.parts.entries()) {
    content.push({ type: 'text', text: part.text } as const);
    const pictures = picturesOf(part);
    if (pictures) content.push(...(await showPictures(ports.files, pictures, shares[index] ?? 0)));
  }
  return [system, { role: 'user', content }];
}
