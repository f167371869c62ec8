import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { TaskName } from './tasks.ts';

/** What a task may use, and how to tell a user that it needed more. */
export interface Budget {
  /** Processor time, which does not grow when the machine is busy. */
  seconds: number;
  memoryMiB: number;
  /** Further memory that lies outside the heap, which is sized by `memoryMiB`. */
  sandboxMiB?: number;
  subject: Phrase;
  remedy: Phrase;
  /** It cannot announce its cost, and so is never tried on the main thread. */
  isAlwaysApart?: true;
}

const template = {
  seconds: limits.templateSeconds,
  memoryMiB: limits.computationMiB,
  subject: phrase('A template or rule', 'Eine Vorlage oder Regel'),
  remedy: phrase(
    'Give it less data, or fewer nested loops.',
    'Geben Sie ihr weniger Daten oder weniger verschachtelte Schleifen.',
  ),
};
const input = {
  seconds: limits.templateSeconds,
  memoryMiB: limits.computationMiB,
  subject: phrase(
    "Checking the input against the tool's schema",
    'Die Prüfung der Eingabe gegen das Schema des Werkzeugs',
  ),
  remedy: phrase(
    'Simplify the patterns, "$ref" and "uniqueItems" in the schema, or give it less data.',
    'Vereinfachen Sie die Muster, „$ref“ und „uniqueItems“ im Schema, oder übergeben Sie weniger Daten.',
  ),
};
const definition = {
  seconds: limits.definitionSeconds,
  memoryMiB: limits.computationMiB,
  subject: phrase('Checking the definition', 'Die Prüfung der Definition'),
  remedy: phrase(
    'Split it, or simplify its templates and the schemas of its tools.',
    'Teilen Sie sie auf, oder vereinfachen Sie ihre Vorlagen und die Schemas ihrer Werkzeuge.',
  ),
};
const evidence = {
  seconds: limits.evidenceSeconds,
  memoryMiB: 1024,
  subject: phrase('Looking for the values in the file', 'Die Suche nach den Werten in der Datei'),
  remedy: phrase(
    'Split the file, or give the largest field "evidence: false".',
    'Teilen Sie die Datei auf, oder geben Sie dem größten Feld „evidence: false“.',
  ),
};

export const budgets: Record<TaskName, Budget> = {
  render: template,
  renderFileText: template,
  renderFill: template,
  renderToolInput: template,
  asksForApproval: template,
  choosePath: template,
  judgeEdit: {
    ...template,
    subject: phrase(
      'Checking the edit against the path of the run',
      'Die Prüfung der Änderung gegen den Weg des Laufs',
    ),
    remedy: phrase(
      'Approve without changes, or reject.',
      'Geben Sie ohne Änderungen frei, oder lehnen Sie ab.',
    ),
  },
  judgeMove: {
    ...definition,
    subject: phrase('Comparing the two versions', 'Der Vergleich der beiden Versionen'),
    remedy: phrase('Start a new run instead.', 'Starten Sie stattdessen einen neuen Lauf.'),
  },
  testRows: {
    ...template,
    subject: phrase('Testing the rows', 'Die Prüfung der Zeilen'),
    remedy: phrase('Give "where" fewer or shorter values.', 'Geben Sie „where“ weniger oder kürzere Werte.'),
  },
  findWords: {
    ...template,
    subject: phrase('Searching the rows', 'Die Suche in den Zeilen'),
    remedy: phrase('Search for fewer words.', 'Suchen Sie nach weniger Wörtern.'),
  },
  identityOf: template,
  runCode: {
    // The sandbox stops code at its own, lower limits. These are for what it cannot interrupt, such as one huge sort.
    seconds: limits.codeSeconds + 1,
    memoryMiB: limits.computationMiB,
    sandboxMiB: limits.codeMiB,
    subject: phrase('The code', 'Der Code'),
    remedy: phrase(
      'Look for a loop without end, or give it less data.',
      'Suchen Sie nach einer Endlosschleife, oder geben Sie ihm weniger Daten.',
    ),
    isAlwaysApart: true,
  },
  checkToolInput: input,
  occursIn: evidence,
  locateInFile: evidence,
  namesOfTemplates: definition,
  isUsableSchema: definition,
  parseSource: definition,
  withLines: definition,
  readSkillFile: definition,
  rewrite: definition,
  toYaml: definition,
  findCautions: definition,
  withFormerNames: definition,
  resultFillsOf: definition,
  checkOriginsOfGiven: definition,
  compileIntegration: definition,
  compileWorkflow: definition,
  convertSpecification: {
    seconds: limits.importSeconds,
    memoryMiB: 1024,
    subject: phrase('The specification', 'Die Spezifikation'),
    remedy: phrase(
      'Send it as JSON, or use "stellwerk openapi".',
      'Laden Sie sie als JSON hoch, oder verwenden Sie „stellwerk openapi“.',
    ),
  },
};
