import type { Localized } from '../schemas/localize.ts';
import type * as code from '../schemas/definitions/code.ts';
import type * as problems from '../schemas/problems.ts';
import type * as imports from '../schemas/records/import.ts';
import type * as bulk from '../schemas/runs/bulk.ts';
import type * as causes from '../schemas/runs/causes.ts';
import type * as move from '../schemas/runs/move.ts';
import type * as run from '../schemas/runs/run.ts';
import type * as undo from '../schemas/runs/undo.ts';
import type * as waits from '../schemas/runs/waits.ts';

// Inside Stellwerk, the messages in these are phrases in two languages. A program gets strings.

export type TriedCode = Localized<code.TriedCode>;
export type Problem = Localized<problems.Problem>;
export type ImportResult = Localized<imports.ImportResult>;
export type BulkResult = Localized<bulk.BulkResult>;
export type StoppedGroup = Localized<causes.StoppedGroup>;
export type MovePreview = Localized<move.MovePreview>;
export type MoveReason = Localized<move.MoveReason>;
export type Run = Localized<run.Run>;
export type LeftWrite = Localized<undo.LeftWrite>;
export type UndoPreview = Localized<undo.UndoPreview>;
export type InboxItem = Localized<waits.InboxItem>;
export type Interruption = Localized<waits.Interruption>;
export type Pending = Localized<waits.Pending>;
