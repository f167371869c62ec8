import { limits } from '../../schemas/limits.ts';
import type { TaskName } from './tasks.ts';

/** What a task may use, and how to tell a user that it needed more. */
export interface Budget {
  /** Processor time, which does not grow when the machine is busy. */
  seconds: number;
  subject: string;
  remedy: string;
}

const template = {
  seconds: limits.templateSeconds,
  subject: 'A template or rule',
  remedy: 'Give it less data, or fewer nested loops.',
};
const input = {
  seconds: limits.templateSeconds,
  subject: "Checking the input against the tool's schema",
  remedy: 'Simplify the patterns, "$ref" and "uniqueItems" in the schema, or give it less data.',
};
const definition = {
  seconds: limits.definitionSeconds,
  subject: 'Checking the definition',
  remedy: 'Split it, or simplify its templates and the schemas of its tools.',
};

export const budgets: Record<TaskName, Budget> = {
  render: template,
  renderFill: template,
  renderToolInput: template,
  matches: template,
  choosePath: template,
  identityOf: template,
  checkToolInput: input,
  namesOfTemplates: definition,
  isUsableSchema: definition,
  parseSource: definition,
  withLines: definition,
  readSkillFile: definition,
  rewrite: definition,
  toYaml: definition,
  findCautions: definition,
  checkOriginsOfGiven: definition,
  compileIntegration: definition,
  compileWorkflow: definition,
};
