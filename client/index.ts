export type { Addresses, SameServiceRequest, SameServiceResult } from '../schemas/definitions/addresses.ts';
export type { CodeToTry } from '../schemas/definitions/code.ts';
export type { FileRef } from '../schemas/definitions/fields.ts';
export type { Json, JsonObject } from '../schemas/json.ts';
export type { ImportRequest } from '../schemas/records/import.ts';
export type { Row } from '../schemas/records/tables.ts';
export type { BulkAction } from '../schemas/runs/bulk.ts';
export type { Insights } from '../schemas/runs/insights.ts';
export type { MoveRequest } from '../schemas/runs/move.ts';
export type { DecisionRequest, ResumeRequest } from '../schemas/runs/requests.ts';
export { hasEnded, needsPerson, type RunStatus } from '../schemas/runs/run.ts';
export type { AcceptedEvent } from '../schemas/runs/sent-events.ts';
export type { Settled } from '../schemas/runs/waits.ts';
export type { Absence, AbsenceRequest, Member, PreferencesRequest } from '../schemas/workspaces/members.ts';
export type * from './answers.ts';
export { StellwerkError, type ErrorDetails } from './errors.ts';
export type { StartOptions } from './runs.ts';
export { signalToken, type SignalClaims, type SigningKey } from './signal-tokens.ts';
export { Signals, type TemporalOptions, type Wait } from './signals.ts';
export {
  Stellwerk,
  type FollowOptions,
  type NewEvent,
  type Ref,
  type RunFilter,
  type SendOptions,
  type StellwerkOptions,
  type WaitOptions,
} from './stellwerk.ts';
export type { TableClient } from './tables.ts';
