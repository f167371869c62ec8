import type { Field } from '../../schemas/definitions/fields.ts';
import type { Callee, Callees } from '../../schemas/definitions/plan.ts';
import type { Catalog, ToolContract } from '../../schemas/definitions/tools.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';

/** What the checks need of a workflow, read from a definition whose shape may be wrong. */
export interface Outline {
  key?: string;
  trigger: TriggerOutline;
  steps: StepOutline[];
  /** The first step of each id. */
  stepsById: ReadonlyMap<string, StepOutline>;
  /** Every place that fills each field. */
  fields: ReadonlyMap<string, Fill[]>;
  /** Whether a part of the wrong shape may have been meant to fill this field. */
  mayBeMeant: (name: string) => boolean;
}

export interface TriggerOutline {
  raw: JsonObject;
  /** `form`, `manual` or whatever else the definition says. */
  type?: string;
  fills: Fill[];
  /** The fields that can hold content from anyone but the run's owner, each with a phrase for its source. */
  foreign: [field: string, source: string][];
}

export interface StepOutline {
  path: Path;
  raw: JsonObject;
  id?: string;
  kind?: string;
  exits: Exit[];
  fills: Fill[];
  calls: Call[];
  children: ChildUse[];
  /** Templates, tests and plain lists of field names. */
  templates: Expression[];
  tests: Expression[];
  named: { name: string; path: Path }[];
  /** The words in its parts of the wrong shape. They excuse what would be a follow-up problem. */
  unread: ReadonlySet<string>;
}

export interface Exit {
  to: string;
  path: Path;
  isRejection: boolean;
  /** Fields that surely have a value when the run goes this way. */
  proves: string[];
}

export interface Fill {
  name: string;
  path: Path;
  /** For forms and agents. */
  declaration?: JsonObject;
  type?: Field['type'];
  /** For actions and `set`. */
  template?: Json;
  optional: boolean;
}

/** An action's call, or one tool of an agent. */
export interface Call {
  path: Path;
  raw: JsonObject;
  tool?: ToolContract;
  valuesKey: 'input' | 'fixed';
  values: JsonObject;
}

/** The workflow of a `call`, or one workflow of a supervisor. */
export interface ChildUse {
  path: Path;
  raw: JsonObject;
  key?: string;
  callee?: Callee;
  valuesKey: 'input' | 'fixed';
}

export interface Expression {
  value: Json;
  path: Path;
  /** The names that it may use besides fields. */
  extras: string[];
  /** Fields that an earlier rule has shown to have a value. */
  proven: string[];
}

/** What a definition can refer to. */
export interface Surroundings {
  catalog: Catalog;
  callees: Callees;
}
