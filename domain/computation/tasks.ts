import { checkOriginsOfGiven } from '../../compiler/checks/origins.ts';
import { isUsableSchema } from '../../compiler/json-schema/validator.ts';
import { compileIntegration } from '../../compiler/integration.ts';
import { convertSpecification } from '../../compiler/openapi/convert.ts';
import { resultFillsOf } from '../../compiler/result-needs.ts';
import { asksForApproval, choosePath } from '../../compiler/rules.ts';
import { testRows } from '../../compiler/row-filter.ts';
import { readSkillFile } from '../../compiler/skill-file.ts';
import { parseSource, withLines } from '../../compiler/source.ts';
import { namesOfTemplates } from '../../compiler/templates/references.ts';
import { render, renderFill, renderToolInput } from '../../compiler/templates/render.ts';
import { checkToolInput } from '../../compiler/tool-input.ts';
import { identityOf } from '../../compiler/triggers/dedupe.ts';
import { findCautions } from '../../compiler/weakening/cautions.ts';
import { compileWorkflow } from '../../compiler/workflow.ts';
import { rewrite, toYaml } from '../../compiler/yaml/rewrite.ts';
import type { Callees } from '../../schemas/definitions/plan.ts';
import type { Catalog } from '../../schemas/definitions/tools.ts';

/**
 * The functions whose cost depends on what users wrote. Each is pure, so it may be begun in one process and
 * repeated in another. Arguments and results must survive a structured clone, and each must announce
 * its cost as compiler/slice.ts describes.
 */
const tasks = {
  render,
  renderFill,
  renderToolInput,
  asksForApproval,
  choosePath,
  testRows,
  identityOf,
  checkToolInput,
  namesOfTemplates,
  isUsableSchema,
  parseSource,
  withLines,
  readSkillFile,
  rewrite,
  toYaml,
  findCautions,
  resultFillsOf,
  checkOriginsOfGiven,
  convertSpecification,
  compileIntegration,
  // A clone of a Map loses its other properties, so the catalog's events travel beside it.
  compileWorkflow: (definition: unknown, tools: Catalog, events: Catalog['events'], callees: Callees) =>
    compileWorkflow(definition, Object.assign(new Map(tools), { events }), callees),
};

export type TaskName = keyof typeof tasks;
export type ArgumentsOf<N extends TaskName> = Parameters<(typeof tasks)[N]>;
export type ResultOf<N extends TaskName> = ReturnType<(typeof tasks)[N]>;

export function runTask<N extends TaskName>(name: N, args: ArgumentsOf<N>): ResultOf<N> {
  return Reflect.apply(tasks[name], undefined, args) as ResultOf<N>;
}
