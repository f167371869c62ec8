import { canonicalJson, isJsonObject, own, type Json, type JsonObject } from '../../schemas/json.ts';
import { didYouMean } from '../../schemas/check.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { ValueError } from '../errors.ts';
import { parseTemplate } from '../templates/parse.ts';
import { referencesIn } from '../templates/references.ts';
import { render, type Scope } from '../templates/render.ts';

const partsOfDelivery = ['body', 'query', 'headers'];

export function dedupeProblem(template: string): Phrase | undefined {
  const parsed = parseTemplate(template);
  if ('problem' in parsed) return parsed.problem;
  if (parsed.names.length === 0)
    return phrase(
      'is the same for every delivery, so only the first would run. Write a template such as "{{ body.id }}"',
      'ist bei jeder Zustellung gleich, sodass nur die erste liefe. Schreiben Sie eine Vorlage wie „{{ body.id }}“',
    );
  const unknown = parsed.references.find(
    ({ name, maybeLocal }) => !maybeLocal && !partsOfDelivery.includes(name),
  );
  if (!unknown) return undefined;
  const remedy = didYouMean(
    unknown.name,
    partsOfDelivery,
    phrase('Use body, query or headers', 'Verwenden Sie body, query oder headers'),
  );
  return phrase(
    `"${unknown.name}" is unknown here. ${en(remedy)}`,
    `„${unknown.name}“ ist hier unbekannt. ${de(remedy)}`,
  );
}

/** What tells a delivery from others. Undefined if a part is missing or blank: such deliveries all look alike. */
export function identityOf(
  template: string,
  delivery: { body: Json; query: JsonObject; headers: Record<string, string> },
  { timezone, locale }: Pick<Scope, 'timezone' | 'locale'>,
): string | undefined {
  const parts = { ...delivery, headers: inTemplatesSpelling(delivery.headers, template) };
  const renderWith = (extra: JsonObject) =>
    render(template, { fields: {}, extra, timezone, locale, now: new Date() });
  try {
    if (withoutBlanks(renderWith((withoutBlanks(parts) ?? {}) as JsonObject)) === undefined) return undefined;
    const value = renderWith(parts);
    return typeof value === 'string' ? value : canonicalJson(value);
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

/** Header names have no letter case, and arrive in lower case. */
function inTemplatesSpelling(headers: Record<string, string>, template: string): JsonObject {
  const spelt = referencesIn(template).flatMap(({ name, key = '' }) =>
    name === 'headers' ? [[key, own(headers, key.toLowerCase()) ?? ''] as const] : [],
  );
  return { ...headers, ...Object.fromEntries(spelt) };
}

/** Liquid prints null and "" as nothing, but fails on what is missing. */
function withoutBlanks(value: Json | undefined): unknown {
  if (Array.isArray(value)) {
    const items = value.map(withoutBlanks);
    return items.some((item) => item !== undefined) ? items : undefined;
  }
  if (isJsonObject(value)) {
    const entries = Object.entries(value).map(([key, child]) => [key, withoutBlanks(child)] as const);
    const kept = entries.filter(([, child]) => child !== undefined);
    return kept.length ? Object.fromEntries(kept) : undefined;
  }
  return value === null || (typeof value === 'string' && !value.trim()) ? undefined : value;
}
