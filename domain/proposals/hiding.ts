import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';

type Scalar = string | number | bigint;

const secretWord =
  '(?:secret|token|passw(?:or[dt])?|passphrase|kennwort|(?:api|access|private|signing|auth)[ _-]?key|authori[sz]ation|credentials?|signature|cookie)';
const namesSecret = new RegExp(secretWord, 'i');

/** The first group of each is the secret. Bounded, since the text is anyone's. */
const patterns = [
  /\b(?:Bearer|Basic) +([\w+/=.~-]{8,})/g,
  /\b((?:sk|pk|rk|sw|whsec|gh[pousr]|xox[a-z]|tvly)[_-][\w-]{12,})/g,
  /:\/\/([^\s/@:]{0,200}:[^\s/@]{1,500})@/g,
  /[?&](?:key|sig|code|auth)=([^\s&"'{]{4,})/gi,
  new RegExp(
    `${secretWord}["']? {0,3}(?:[!=]=|[:=]) {0,3}(?:"([^"{]{4,500})"|'([^'{]{4,500})'|([^\\s&"'{,;]{4,}))`,
    'gi',
  ),
  /\b(?:query|headers)\.[\w-]{1,100} {0,3}[!=]= {0,3}["']([^"']{4,500})["']/g,
];
const longWord = /[\w+=-]{20,}/g;
const looksRandom = (word: string) => /\d/.test(word) && /[A-Za-z\d]{12}/.test(word);

/** These name parts of the workspace, which the model must recognise. */
const names = new Set(['key', 'id', 'kind', 'tool', 'workflow', 'model', 'next', 'otherwise', 'onReject']);

const placeholder = /__hidden(\d+)__/g;

/** Keeps what looks like a secret from a model, and puts it back into the answer. Hiding too much costs little. */
export class Hiding {
  /** By their text. */
  private readonly found = new Map<string, Scalar>();
  private readonly texts: string[];
  private readonly any: RegExp;

  constructor(definition: JsonObject, description: string) {
    this.collect([definition, description], false);
    this.texts = [...this.found.keys()];
    const longestFirst = this.texts.toSorted((a, b) => b.length - a.length);
    this.any = new RegExp(longestFirst.map((each) => each.replace(/[^\w\s]/g, '\\$&')).join('|'), 'g');
  }

  get isEmpty(): boolean {
    return this.found.size === 0;
  }

  hideText(text: string): string {
    return this.isEmpty
      ? text
      : text.replace(this.any, (secret) => `__hidden${this.texts.indexOf(secret) + 1}__`);
  }

  hide(definition: JsonObject): JsonObject {
    return mapScalars(definition, (value) =>
      typeof value === 'string' || this.found.get(String(value)) === value
        ? this.hideText(String(value))
        : value,
    ) as JsonObject;
  }

  restoreText(text: string): string {
    return text.replace(placeholder, (whole, number: string) => this.texts[Number(number) - 1] ?? whole);
  }

  restore(definition: JsonObject): JsonObject {
    return mapScalars(definition, (value) => {
      if (typeof value !== 'string') return value;
      const text = this.restoreText(value);
      // A number stays one.
      return text === value ? text : (this.found.get(text) ?? text);
    }) as JsonObject;
  }

  private add(secret: Scalar): void {
    // A shorter one would be found in many words.
    if (String(secret).length >= 4) this.found.set(String(secret), secret);
  }

  private collect(value: Json, isSecret: boolean): void {
    if (Array.isArray(value)) for (const item of value) this.collect(item, isSecret);
    else if (isJsonObject(value)) this.collectIn(value);
    else if (typeof value === 'string' && !(isSecret && !/\{[{%]/.test(value))) this.search(value);
    else if (isSecret && value !== null && typeof value !== 'boolean') this.add(value);
  }

  private collectIn(object: JsonObject): void {
    // A rule that compares a delivery's parameter is how a webhook without a signature is guarded.
    const { field, name, kind, type } = object;
    const label = [field, name].find((each) => typeof each === 'string') ?? '';
    const valueIsSecret = kind === undefined && (namesSecret.test(label) || /^(query|headers)\./.test(label));
    const isStructure = ('kind' in object && 'id' in object) || 'tool' in object || 'trigger' in object;
    for (const [key, child] of Object.entries(object)) {
      if ((isStructure && names.has(key)) || (type === 'webhook' && key === 'signature')) continue;
      this.collect(child, namesSecret.test(key) || (key === 'value' && valueIsSecret));
    }
  }

  private search(text: string): void {
    for (const pattern of patterns)
      for (const [, ...groups] of text.matchAll(pattern)) this.add(groups.find(Boolean) ?? '');
    for (const [word] of text.matchAll(longWord)) if (looksRandom(word)) this.add(word);
  }
}

function mapScalars(value: Json, change: (scalar: Scalar) => Json): Json {
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return value.map((item) => mapScalars(item, change));
  if (!isJsonObject(value)) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, mapScalars(child, change)]));
}
