import type { Issue } from '../../schemas/check.ts';
import type { Step, StepOf } from '../../schemas/definitions/steps.ts';
import type { JsonObject } from '../../schemas/json.ts';
import type { Source } from '../origins/sources.ts';
import type { Trace } from '../origins/trace.ts';
import type { KeyReader } from '../outline/keys.ts';
import type { Dependency, Exit, Outline, StepOutline } from '../outline/types.ts';

/**
 * What the compiler knows of one kind of step. The checks that all kinds share work on the outline alone, so
 * everything that they rely on is required here. The step that these functions get may have the wrong shape.
 */
export interface StepKind {
  /** How each key enters the outline, in this order. */
  keys: Record<string, KeyReader>;
  /** The tools, models and workflows that the step names. They are pinned, and held to the workspace's rules. */
  dependencies: (step: JsonObject) => Dependency[];
  /** Which of the fields that it fills can hold outside content, and from where. */
  originsOfFills: (step: StepOutline, trace: Trace) => Source[];
  /**
   * Texts that change whenever an edit of the step can change which runs leave by this exit, or where they go
   * later. A proposal that changes one on the way to an unapproved write gets a caution.
   */
  routingTerms: (step: StepOutline, exit: Exit) => string[];
  /** Whether it chooses between its exits. A loop must pass such a step, or it would never end. */
  chooses: boolean;
  /** Whether a supervisor can ask for its result with `respondWith`. */
  hasResult: boolean;
  /** The problems that only this kind can have. They stop publishing. */
  problems?: (step: StepOutline, outline: Outline, kinds: StepKinds) => Iterable<Issue>;
  warnings?: (step: StepOutline, outline: Outline) => Iterable<Issue>;
}

type CommonKey = 'id' | 'kind' | 'name' | 'maxVisits' | 'onFailure';

/** Every key of the kind's schema needs a reader, so that a new template cannot be left unchecked. */
export interface StepKindOf<Kind extends Step['kind']> extends StepKind {
  keys: Record<Exclude<keyof StepOf<Kind>, CommonKey>, KeyReader>;
}

export type StepKinds = { [Kind in Step['kind']]: StepKindOf<Kind> };
