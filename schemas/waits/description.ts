import type { FormField } from '../definitions/fields.ts';
import type { Json, JsonObject } from '../json.ts';
import type { Phrase } from '../phrase.ts';
import type { Path } from '../problems.ts';
import type { Extraction } from '../runs/evidence.ts';
import type { Addable, Outcome, PresentRow, Tally, WaitRequest, WriteStatus } from '../runs/waits.ts';
import type { HtmlPreview } from './html-preview.ts';

// The app, the CLI, chat and Teams all show a wait from this description, which `describeWait` makes.
// Values, quotes, remarks, the heading and the subject come from users or models: show them as text, and spell out their
// hidden characters.

/** A wait and the place where it stands. An item of the inbox is one as it is. */
export type Wait = WaitRequest &
  Partial<Tally> & {
    step?: string | null;
    stepName?: string;
    row?: PresentRow;
    id?: string;
    /** The run that has stopped. */
    run: string;
    /** A run above that one, if the person is looking at the wait from there. */
    seenFrom?: string;
    /** Present if it is in a branch, and so may be one of several at which its run has stopped. */
    branch?: string;
    expiresAt?: string;
  };

/** How a wait stands for the person who looks at it. By default it is open, and they may act on it. */
export interface WaitState {
  isOpen?: boolean;
  mayAct?: boolean;
  mayReassign?: boolean;
  /** It is closed because an edit has made a new approval of it. */
  isReplaced?: boolean;
  outcome?: Outcome | null;
  write?: WriteStatus;
  addable?: Addable[];
  /** The values that the person has changed and not yet sent. */
  edits?: JsonObject;
}

type Tone = 'neutral' | 'info' | 'good' | 'warn' | 'bad';

export interface WaitDescription {
  /** What a person has typed or opened belongs to this key, and must not pass to a wait with another. */
  key: string;
  kind: WaitKind;
  title: string;
  /** What it is about, for a list: the tool, the question, or the cause of the interruption. */
  subject: string;
  /** False if the run goes on by itself. */
  needsPerson: boolean;
  /** What an approval is about, in its workflow's words. It comes before the notes. */
  heading?: string;
  notes: Note[];
  /** What a model or an `ask` step asks. */
  quote?: string;
  /** The quote is the title that a workflow has given it, and not a message. */
  isQuoteTitle?: boolean;
  call?: CallDescription;
  /** Values that help to decide, and are not sent. */
  context: ShownValue[];
  /** Files that values were read from, although there is no evidence for any single one. */
  documents?: string[];
  /** The fields that are shown with the wait. An action with a confirmation asks for its own. */
  fields: WaitFields;
  /** Present if the actions are the options of one choice. It has the choice's label and description, if any. */
  prompt?: string;
  /** Empty unless the wait is open and the person may act on it. */
  actions: WaitAction[];
  /** Present if the person may give it to someone else. That decides nothing, so it is none of the `actions`. */
  reassignment?: WaitAction;
  footnotes: string[];
  /** How it ended, once it is closed. */
  closing?: Closing;
}

export interface WaitKind {
  name: string;
  tone: Tone;
  icon: 'shield' | 'question' | 'warning';
}

export interface Note {
  tone: Tone;
  title: string;
  text?: string;
  quote?: string;
  /** The quote adds little for most readers, so a front end may fold it away. */
  isQuoteTechnical?: boolean;
  link?: { label: string; run: string };
}

/** A call of a tool, with every one of its values. */
export interface CallDescription {
  tool: string;
  /** Its author has titled the tool, so the title says more than the tool's name. */
  hasOwnTitle?: true;
  /** The id of the step that makes it. */
  step?: string;
  /** What people call it. */
  title: string;
  /** What it does, worded so that it can follow "Stellwerk will". */
  deed: string;
  /** What will happen, as long as the call is yet to be approved. */
  sentence?: string;
  isMail: boolean;
  /** For a write to a table: the same values, as the columns of a row. */
  row?: RowChange;
  caption?: string;
  values: ShownValue[];
  /** Present if the person may change the values that are not fixed, or add these. */
  editing?: { addable: Addable[] };
}

export interface RowChange {
  columns: RowColumn[];
  remark?: string;
}

export interface RowColumn {
  name: string;
  label: string;
  /** Present if the call replaces or deletes this value. */
  before?: Json;
  /** Absent if the row is deleted. */
  after?: Json;
  /** False if the call leaves it alone. */
  isWritten: boolean;
}

export interface ShownValue {
  name: string;
  label: string;
  /** Present if its parts are shown under labels and not under their names. `partLabelsOf` reads it. */
  labels?: Record<string, string>;
  value: Json;
  /** Why there is no value. */
  noValue?: Phrase;
  /** The outside sources that shaped it. */
  origins: string[];
  /** What an agent has taken from files for it, and whether that stands there. */
  extractions?: Extraction[];
  isFixed?: boolean;
  isEdited?: boolean;
  /** The value before any edit. It is absent for one that was added. */
  proposed?: Json;
  /** A mail's header has one line for each item, and its body takes the whole width. */
  layout?: 'header' | 'body';
  /** Present if the value is HTML. */
  preview?: HtmlPreview;
}

export interface WaitField extends FormField {
  label: string;
  /** Where its value goes in the body of the request. */
  path: Path;
  /** Text that stands for a service's answer, or for one value in it, is read into JSON. */
  reads?: 'result' | 'value';
  maxLength?: number;
  example?: string;
}

export type WaitFields = Record<string, WaitField>;

export interface WaitAction {
  /** No other action of the wait has it. */
  name: string;
  label: string;
  look: 'primary' | 'plain' | 'danger';
  /** The verb is also the command of the CLI. The target is the id of a wait or of a run. */
  sends: { verb: Verb; target: string; body: JsonObject };
  /** `bodyOf` adds what was filled into these to the body. */
  fields: WaitFields;
  /** What the person has to affirm before they can choose it. Teams cannot ask that, so the label warns too. */
  pledge?: string;
  /** A step between choosing the action and sending it. */
  confirmation?: Confirmation;
}

export type Verb = 'approve' | 'reject' | 'answer' | 'reassign' | 'resume' | 'discard';

export interface Confirmation {
  title: string;
  effect: string;
  /** The label of the button that sends it. */
  label: string;
  /** What the person has to affirm first. */
  pledge?: string;
  /** The action can make a write happen twice, so its effect is told wherever it is offered. */
  isRisky?: boolean;
}

export interface Closing {
  text: string;
  tone: Tone;
  /** How the write ended that was approved. */
  write?: string;
  /** The comment, the answer or the result that came with the decision. */
  remark?: { label: string; value: Json };
}

/** What differs between the kinds of wait. `describeWait` adds the rest. */
export type KindDescription = Pick<WaitDescription, 'title' | 'subject' | 'actions'> &
  Partial<Omit<WaitDescription, 'kind'>> & {
    /** What someone is told who may not act on it. Null if nobody has to act. */
    forOthers?: string | null;
  };
