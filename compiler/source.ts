import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { Checked } from '../schemas/check.ts';
import type { Json } from '../schemas/json.ts';
import { limits } from '../schemas/limits.ts';
import { phrase } from '../schemas/phrase.ts';
import { formatPath, type Path, type Problem } from '../schemas/problems.ts';
import { spendOnParsing } from './slice.ts';
import { Converter } from './yaml/convert.ts';
import { describeSyntaxError, findPastedExtra } from './yaml/syntax.ts';

const reportedProblems = 50;

/** Reads YAML or JSON. No message quotes the text, which may hold a token. */
export function parseSource(text: string): Checked<Json> {
  const { source, document, lineAt } = parse(text);
  const errors = [
    ...document.errors,
    ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
  ];
  const extra = findPastedExtra(source);
  if (extra)
    return { ok: false, problems: [{ path: '', line: lineAt(extra.offset), message: extra.message }] };
  if (errors.length) {
    const lines = source.split('\n');
    const problems = new Map<number, Problem>();
    for (const error of errors.slice(0, reportedProblems)) {
      const line = lineAt(Math.min(error.pos[0], source.trimEnd().length));
      // Later errors on a line follow from its first.
      if (!problems.has(line))
        problems.set(line, { path: '', line, message: describeSyntaxError(error, lines[line - 1] ?? '') });
    }
    return { ok: false, problems: [...problems.values()] };
  }
  if (document.contents === null) {
    return {
      ok: false,
      problems: [
        {
          path: '',
          line: 1,
          message: phrase(
            'The text is empty. Write YAML or JSON',
            'Der Text ist leer. Schreiben Sie YAML oder JSON',
          ),
        },
      ],
    };
  }
  const converter = new Converter(source);
  const value = converter.convert(document.contents, []);
  const problems = converter.flaws
    .slice(0, reportedProblems)
    .map(({ path, offset, message }) => ({ path: formatPath(path), line: lineAt(offset), message }));
  return problems.length ? { ok: false, problems } : { ok: true, value };
}

/** Gives each problem the line of its path, or of the nearest parent that the text has. */
export function withLines(text: string, problems: Problem[]): Problem[] {
  if (!problems.length) return problems;
  const { document, lineAt } = parse(text);
  const offsets = new Map<string, number>();
  const note = (marker: unknown, node: unknown, path: Path): void => {
    if (isNode(marker) && marker.range) offsets.set(formatPath(path), marker.range[0]);
    if (path.length > limits.nestingDepth) return;
    if (isSeq(node)) node.items.forEach((item, index) => note(item, item, [...path, index]));
    if (!isMap(node)) return;
    for (const { key, value } of node.items) if (isScalar(key)) note(key, value, [...path, key.source ?? '']);
  };
  note(document.contents, document.contents, []);

  return problems.map((problem) => {
    let { path } = problem;
    while (path && !offsets.has(path))
      path = path.slice(0, Math.max(0, path.lastIndexOf('.'), path.lastIndexOf('[')));
    return { ...problem, line: problem.line ?? lineAt(offsets.get(path) ?? 0) };
  });
}

function parse(text: string) {
  spendOnParsing(text, /[,:[{\n-]/g, 200);
  const source = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(source, {
    lineCounter,
    schema: 'core',
    intAsBigInt: true,
    resolveKnownTags: false,
    prettyErrors: false,
    // The converter finds duplicates with their path, and in linear time.
    uniqueKeys: false,
  });
  return { source, document, lineAt: (offset: number) => Math.max(1, lineCounter.linePos(offset).line) };
}
