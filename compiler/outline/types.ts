import type { Field } from '../../schemas/definitions/fields.ts';
import type { Callee, Callees } from '../../schemas/definitions/plan.ts';
import type { Catalog, ToolContract } from '../../schemas/definitions/tools.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import type { Phrase } from '../../schemas/phrase.ts';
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
  foreign: [field: string, source: Phrase][];
}

export interface StepOutline {
  path: Path;
  raw: JsonObject;
  id?: string;
  kind?: string;
  exits: Exit[];
  /** The exits that it has left empty, such as a missing `next`. There the run ends, or the step's branch. */
  ends: Omit<Exit, 'to'>[];
  /** For a `parallel` step. */
  branches: BranchOutline[];
  /** The innermost branch that it is in. */
  within?: BranchOutline;
  fills: Fill[];
  calls: Call[];
  /** The calls that take its writes back. They are not among `calls`, since the step itself never makes them. */
  undos: UndoCall[];
  children: ChildUse[];
  /** Templates, tests and plain lists of field names. */
  templates: Expression[];
  tests: Expression[];
  named: { name: string; path: Path }[];
  /** Texts that a model gets as they are written. */
  instructions: { text: string; path: Path }[];
  /** What its model is shown of the run, besides the results of its own calls. */
  modelInput: { fields: string[]; templates: Json[]; hasDocuments: boolean };
  /** The template of the run's output, if this step gives it. */
  output?: Json;
  /** The words in those of its parts that have the wrong shape. A problem that only follows from them is not reported. */
  unread: ReadonlySet<string>;
}

/** Why a run leaves a step that has not done its work. On such a side exit, the step has filled none of its fields. */
export type Side = 'rejection' | 'failure' | 'timeout';

export interface Exit {
  to: string;
  path: Path;
  /** Present if this is a side exit. */
  side?: Side;
  /** Fields that surely have a value when the run goes this way. */
  proves: string[];
  /** A `fork` leads into a branch. A `join` leads from a step of a branch to where the run goes on, and is no key of that step. */
  role?: 'fork' | 'join';
  /** Present if only some fields come this way. The others reach the same step by another exit. */
  carries?: (field: string) => boolean;
}

/** One branch of a `parallel` step. */
export interface BranchOutline {
  parallel: StepOutline;
  /** Leads to its first step. */
  entry: Exit;
  /** All its steps, with those of the branches inside it. */
  steps: StepOutline[];
  /** The fields that these steps can set. */
  names: Set<string>;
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

/** Where a call's values stand. `input` holds all of them, and to those in `fixed` a model adds the rest. */
type ValuesKey = 'input' | 'fixed';

/** The object at `where`, a path within the step, names a model, tool or workflow under the key `type`. */
export type Dependency =
  | { type: 'model'; where: Path }
  | { type: 'tool' | 'workflow'; where: Path; valuesKey: ValuesKey; isUndo?: true };

/** An action's call, or one tool of an agent. */
export interface Call {
  path: Path;
  raw: JsonObject;
  tool?: ToolContract;
  valuesKey: ValuesKey;
  values: JsonObject;
}

/** The `undo` of a write. Unless it has an `approval` of its own, `raw` has that of the write. */
export interface UndoCall extends Call {
  write: Call;
}

/** The workflow of a `call`, or one workflow of a supervisor. */
export interface ChildUse {
  path: Path;
  raw: JsonObject;
  key?: string;
  callee?: Callee;
  valuesKey: ValuesKey;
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
