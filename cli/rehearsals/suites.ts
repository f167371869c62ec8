import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { calledKeys } from '../../compiler/outline/children.ts';
import type { Case } from '../../schemas/rehearsals/recording.ts';
import { codeOf } from '../../workers/embedded/errors.ts';
import { inCallOrder } from '../definitions/call-order.ts';
import { findingsOf, keyClashes, keyOf, type Findings } from '../definitions/findings.ts';
import { readSources, type Source } from '../definitions/sources.ts';
import { Failure } from '../failure.ts';
import { fileFailure } from '../local-files.ts';
import type { Problem } from '../problems.ts';
import { casesFolder, readCase } from './case-file.ts';

/** Cases, with the definitions of the folder that they belong to. */
export interface Suite {
  cases: { file: string; content: Case }[];
  /** Those that the cases need, each after those that it calls. */
  workflows: Source[];
  integrations: Source[];
  /** What keeps it from being run. */
  flaws: Findings[];
}

const flawOf = (file: string, problems: Problem[]): Findings => ({
  file,
  type: null,
  key: null,
  problems,
  warnings: [],
});

async function caseFilesIn(folder: string): Promise<string[]> {
  const place = path.join(folder, casesFolder);
  const names = await readdir(place).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw fileFailure(place, error);
    return [];
  });
  return names
    .filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name))
    .sort()
    .map((name) => path.join(place, name));
}

/** What a path stands for: a folder for all its cases, a workflow file for its own, a case file for itself. */
async function locate(given: string): Promise<{ folder: string; files: string[]; onlyOf?: string }> {
  const found = await stat(given).catch((error: unknown) => {
    throw fileFailure(given, error);
  });
  const place = found.isDirectory() ? given : path.dirname(given);
  const isAmongCases = path.basename(path.resolve(place)) === casesFolder;
  const folder = isAmongCases ? path.join(place, '..') : place;
  if (found.isDirectory()) return { folder, files: await caseFilesIn(folder) };
  return isAmongCases
    ? { folder, files: [given] }
    : { folder, files: await caseFilesIn(folder), onlyOf: given };
}

export async function readSuite(given: string): Promise<Suite> {
  const { folder, files, onlyOf } = await locate(given);
  const sources = await readSources([folder]);
  const flaws = sources.map((source) => findingsOf(source, keyClashes(source, sources)));
  const workflows = inCallOrder(sources).map(({ source }) => source);
  const cases: Suite['cases'] = [];
  for (const file of files) {
    const read = await readCase(file);
    const source = read.ok && workflows.find((each) => keyOf(each) === read.value.workflow);
    if (!read.ok) flaws.push(flawOf(file, read.problems));
    else if (!source) {
      const message = `no file in "${folder}" defines "${read.value.workflow}"`;
      flaws.push(flawOf(file, [{ path: 'workflow', message }]));
    } else if (onlyOf === undefined || path.resolve(source.file) === path.resolve(onlyOf))
      cases.push({ file, content: read.value });
  }
  const needed = new Set<string | null>(cases.map(({ content }) => content.workflow));
  for (const source of workflows.toReversed())
    if (needed.has(keyOf(source)))
      for (const key of calledKeys(source.definition?.value ?? {})) needed.add(key);
  const suite = {
    cases,
    workflows: workflows.filter((source) => needed.has(keyOf(source))),
    integrations: sources.filter(({ definition }) => definition?.type === 'integration'),
    flaws: flaws.filter(({ problems }) => problems.length > 0),
  };
  if (cases.length > 0 || suite.flaws.length > 0) return suite;
  throw new Failure(
    `"${given}" has no case in ${path.join(folder, casesFolder)}. Make one with "stellwerk save-case".`,
  );
}
