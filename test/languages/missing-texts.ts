import { argumentsOf, calleeOf, isCode, parse, valuesOf, walk, wordingOf, type Node } from './syntax.ts';

/** Their last two arguments are a text in English and in German. */
const pairMakers = new Set(['phrase', 't', 'aboutValue']);

/** Frequent in English, and no words in German. */
const englishWords = new Set(
  `the this that these is are has have be been cannot not no of and or to with for from it its you your must does
  there than only yet`.split(/\s+/),
);

/** The same in both languages, so the app may show them without `t`. */
const sharedWords = new Set(
  `Admin Agent API Chat Code Cron CSV Details EU Excel Header Integration JSON Markdown Name optional Parameter Problem Prompt Schema
  Skills SQL Status Stellwerk Temporal Text Version Webhook Workflow Workflows YAML`.split(/\s+/),
);

/** The attributes and keys whose value the app shows. */
const shownKeys =
  /^(?:(?:aria-)?(?:label|description)|title|placeholder|alt|hint|caption|legend|empty|note)$/;

/** Leaves out what is quoted or looks like code, such as "for: each", `a.b` or an address. */
function wordsIn(text: string): string[] {
  return text
    .replace(/"[^"]*"|„[^“]*“|“[^”]*”|`[^`]*`|\{[^}]*\}/g, ' ')
    .split(/\s+/)
    .flatMap((token) => /^\(?(\p{L}{2,})[).,:;?!…]*$/u.exec(token)?.[1] ?? []);
}

export const countEnglish = (text: string) =>
  wordsIn(text).filter((word) => englishWords.has(word.toLowerCase())).length;

function calls(name: string, half: Node): boolean {
  let found = false;
  walk(half, (node) => {
    found ||=
      calleeOf(node) === name ||
      argumentsOf(node).some((each) => each.type === 'Identifier' && each.value === name);
    return calleeOf(node) !== 'phrase';
  });
  return found;
}

function flawOfPair(english: Node, german: Node): string | undefined {
  const [englishText, germanText] = [wordingOf(english).trim(), wordingOf(german).trim()];
  if (englishText && german.type === 'StringLiteral' && !germanText) return 'The German is empty';
  if (englishText === germanText && (wordsIn(germanText).length > 2 || countEnglish(germanText) > 0))
    return 'The German repeats the English';
  if (countEnglish(germanText) > 1) return 'The German holds English';
  if (calls('de', english)) return 'The English calls de()';
  if (calls('en', german)) return 'The German calls en()';
  // A library's English has its values in it already.
  if (english.type === 'Identifier' && english.value === 'english') return undefined;
  const [englishValues, germanValues] = [valuesOf(english), valuesOf(german)];
  const lone = [...englishValues, ...germanValues].filter(
    (value) => englishValues.has(value) !== germanValues.has(value),
  );
  return lone.length > 0 ? `Only one language inserts ${lone.join(', ')}` : undefined;
}

/** Zod's checks, with the place of their message among the arguments. */
const messagePlaces = new Map([
  ...['refine', 'regex', 'min', 'max', 'length', 'includes', 'startsWith', 'endsWith'].map(
    (name) => [name, 1] as const,
  ),
  ...['addIssue', 'url', 'guid', 'date', 'datetime', 'email'].map((name) => [name, 0] as const),
  ...['union', 'literal', 'enum', 'custom', 'gt', 'gte', 'lt', 'lte'].map((name) => [name, 1] as const),
]);

/** Zod's types take any string as a message, which would reach every reader in English. */
function plainMessageOf(node: Node): string | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const method = node.callee.property.type === 'Identifier' ? node.callee.property.value : '';
  const given = argumentsOf(node)[messagePlaces.get(method) ?? -1];
  if (given?.type === 'ObjectExpression') {
    const keys = given.properties.map((each) => ('key' in each ? each.key : each));
    return keys.some((key) => 'value' in key && /^(?:error|message)$/.test(String(key.value)))
      ? method
      : undefined;
  }
  // The other methods share their names with those of strings and of `Math`, which take variables too.
  const isOnlyZods = ['refine', 'regex', 'addIssue'].includes(method);
  return given && (isOnlyZods ? given.type !== 'CallExpression' : wordingOf(given).trim())
    ? method
    : undefined;
}

/** What a node of the app shows as it is written. */
function shownBy(node: Node): string {
  if (node.type === 'JSXElement' || node.type === 'JSXFragment')
    return node.children.map((child) => (child.type === 'JSXElement' ? '' : wordingOf(child))).join(' ');
  if (node.type !== 'JSXAttribute' && node.type !== 'KeyValueProperty') return '';
  const key = node.type === 'JSXAttribute' ? node.name : node.key;
  const name = 'value' in key ? String(key.value) : '';
  // A dialog's `action` is the text on its button. In an object, it is mostly a code.
  return shownKeys.test(name) || (name === 'action' && node.type === 'JSXAttribute')
    ? wordingOf(node.value)
    : '';
}

/** What the type checker cannot see: texts of a source file that would reach a German reader in English, or not whole. */
export function findMissingTexts(file: string, source: string): string[] {
  const isApp = file.startsWith('web/');
  // Only the operator reads what is wrong with the environment.
  const hasSchemas =
    /from 'zod'|\.(?:refine|regex)\(/.test(source) && !/^(?:workers|cli|client|scripts)\//.test(file);
  if (!isApp && !hasSchemas && !/\b(?:phrase|t|aboutValue|verbatim)\(/.test(source)) return [];
  const found: string[] = [];
  const report = (flaw: string, text: string) => found.push(`${flaw}: ${text.replace(/\s+/g, ' ').trim()}`);

  const check =
    (isInApp: boolean) =>
    (node: Node): boolean => {
      const callee = calleeOf(node);
      const [first] = argumentsOf(node);
      const [english, german] = pairMakers.has(callee ?? '') ? argumentsOf(node).slice(-2) : [];
      if (english && german) {
        const flaw = flawOfPair(english, german);
        if (flaw) report(flaw, wordingOf(english));
        walk([english, german], check(false));
        return false;
      }
      if (callee === 'verbatim' && wordsIn(wordingOf(first)).length > 0)
        report('verbatim() is for words that are not ours', wordingOf(first));
      const method = hasSchemas && plainMessageOf(node);
      if (method) report('A schema needs saying() or customIssue() for its message', method);
      if (!isInApp) return true;
      if (isCode(node)) return false;
      const isText = node.type === 'StringLiteral' || node.type === 'TemplateLiteral';
      const text = isText ? wordingOf(node) : shownBy(node);
      const isMissing = isText
        ? wordsIn(text).length > 2 && countEnglish(text) > 0
        : wordsIn(text).some((word) => !sharedWords.has(word));
      if (isMissing) report('The app shows this without t()', text);
      return !isMissing;
    };
  walk(parse(file, source), check(isApp));
  return found;
}
