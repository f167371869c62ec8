import { toValueSync } from 'liquidjs';
import { isJsonObject, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { mapPhrase, phrase, type Phrase } from '../../schemas/phrase.ts';
import { formatOf, type WrittenFormat } from '../../schemas/written-files.ts';
import { ValueError } from '../errors.ts';
import { childSchema, isHtml } from '../json-schema/navigate.ts';
import type { Scope } from '../scope.ts';
import { sizeOf, spend } from '../slice.ts';
import { TemplateContext } from './context.ts';
import { LeftOut, MissingValueError, plain } from './drops.ts';
import type { Language } from './escaping.ts';
import { liquid } from './liquid.ts';
import { excerpt, explainRenderError } from './liquid-errors.ts';
import { output } from './filters/text.ts';
import { isTemplate, keepsType, parseTemplate, type ParsedTemplate } from './parse.ts';

export type { Scope };

const largestResult = 2 * limits.valueBytes;

/** Renders each string inside a value. What `default: nil` leaves out is dropped, or undefined at the top. */
export function render(template: Json, scope: Scope): Json | undefined {
  return bounded(renderAll(template, scope));
}

function renderAll(template: Json, scope: Scope, language?: Language): Json | undefined {
  if (isTemplate(template)) return renderText(template, scope, language);
  return mapChildren(template, (child) => renderAll(child, scope, language));
}

/** Naming a large value many times is cheap here, but whoever stores or sends the result pays for each. */
function bounded(value: Json | undefined): Json | undefined {
  if (sizeOf(value, largestResult, 1) <= largestResult) return value;
  throw new ValueError(
    phrase(
      `The templates give more than the limit of ${describeBytes(largestResult)}.`,
      `Die Vorlagen ergeben mehr als die erlaubten ${describeBytes(largestResult)}.`,
    ),
  );
}

/** As `render`, escaping the values that go into the schema's HTML properties. */
export function renderToolInput(template: JsonObject, schema: JsonObject, scope: Scope): JsonObject {
  const renderPart = (part: Json, partSchema: Json | undefined): Json | undefined => {
    spend(50);
    const html = isHtml(partSchema, schema);
    if (html || isTemplate(part)) return renderAll(part, scope, html ? 'html' : undefined);
    return mapChildren(part, (child, key) => renderPart(child, childSchema(partSchema, key, schema)));
  };
  return bounded(renderPart(template, schema)) as JsonObject;
}

const languages: Partial<Record<WrittenFormat, Language>> = { pdf: 'markdown', xml: 'html', json: 'json' };

/** The `text` of the file with this name. Values are escaped for the file's format, also one that is the whole text. */
export function renderFileText(template: string, name: string, scope: Scope): Json | undefined {
  const format = formatOf(name);
  if (format === 'json' && keepsType(template.trim())) {
    const whole = render(template.trim(), scope);
    if (typeof whole === 'object') return stringifyJson(whole);
  }
  if (format === 'xml' && hasValueInCdata(template))
    throw new ValueError(
      phrase(
        'A value inside CDATA would show its escapes, such as &amp;. Leave out the CDATA.',
        'In CDATA würde ein Wert seine Maskierungen zeigen, etwa &amp;. Lassen Sie CDATA weg.',
      ),
    );
  return bounded(renderAll(template, scope, format && languages[format]));
}

function hasValueInCdata(template: string): boolean {
  const [, ...sections] = template.split('<![CDATA[');
  return sections.some((section) => section.split(']]>', 1)[0]?.includes('{{'));
}

/** For an action's `fills`: what the tool's answer lacks is "no value", and no failure. */
export function renderFill(template: Json, scope: Scope): { value: Json } | { noValue: Phrase } {
  try {
    const value = render(template, scope);
    return value === undefined
      ? {
          noValue: phrase(
            'Its template found no value and left it out.',
            'Die Vorlage hat keinen Wert gefunden und ihn weggelassen.',
          ),
        }
      : { value };
  } catch (error) {
    if (error instanceof MissingValueError && !error.inField) return { noValue: error.phrase };
    throw error;
  }
}

function mapChildren(value: Json, map: (child: Json, key: string | number) => Json | undefined): Json {
  if (Array.isArray(value)) return value.map(map).filter((item) => item !== undefined);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, map(child, key)] as const);
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

function renderText(text: string, scope: Scope, language?: Language): Json | undefined {
  spend(200);
  const parsed = parseTemplate(text);
  if ('problem' in parsed)
    throw new ValueError(mapPhrase(parsed.problem, (problem) => `${excerpt(text)}: ${problem}`));
  try {
    return evaluate(parsed, new TemplateContext(liquid, parsed.names, scope, language));
  } catch (error) {
    throw explainRenderError(error, text);
  }
}

function evaluate({ parts, sole }: ParsedTemplate, context: TemplateContext): Json | undefined {
  if (!sole) return liquid.renderSync(parts, context) as string;
  const value = toValueSync(sole.value(context));
  if (value instanceof LeftOut) return undefined;
  if (context.language && plain(value) !== null) return output(context, value);
  return sole.filters.length ? withoutHoles(value) : plain(value);
}

/** Filters such as `map` leave `undefined` in lists. */
function withoutHoles(value: unknown): Json {
  return mapChildren(plain(value), withoutHoles);
}
