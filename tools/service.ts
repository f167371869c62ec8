import type { z } from 'zod';
import type { FileRef } from '../schemas/definitions/fields.ts';
import type { Hosting } from '../schemas/definitions/integration.ts';
import type { Json, JsonObject } from '../schemas/json.ts';
import type { Phrase } from '../schemas/phrase.ts';
import type { GuardedClient } from './http/client.ts';

// How a service is defined. docs/contributing.md has an example. Whatever fails throws a `ToolFault`.

export interface Service {
  /** Its tools and events are named `key.name`. */
  key: string;
  name: Phrase;
  /** With `connection`, each connection says which. By default that is worldwide. */
  hosting: Hosting | 'connection';
  /** The operator's `STELLWERK_<KEY>_URL` takes the place of its origin. */
  baseUrl?: string;
  /** How a person connects: in either way, if both are given. Without it, no connection is needed. */
  connect?: {
    /**
     * What a person types in. Those named in `secret` are never shown again. Left blank, they are kept, as long
     * as only `neutral` fields change: those that have no bearing on where or how a secret is sent.
     */
    key?: {
      fields: z.ZodObject;
      secret: string[];
      neutral?: string[];
      /** For fields that name an app. Its access token comes from the token endpoint of `oauth`. */
      app?: (fields: JsonObject) => AppCredentials;
    };
    oauth?: OAuthDefinition;
    /**
     * Tries new credentials, and names their account, such as by its email. A write in doubt is recovered
     * only at an account of the same name. Without it, new credentials count as another account.
     */
    identify?: (context: ServiceContext) => Promise<string>;
  };
  tools: Record<string, ServiceTool>;
  events?: Record<string, ServiceEvent>;
}

export interface OAuthDefinition {
  /**
   * Services may share one. The operator sets `STELLWERK_<APP>_CLIENT_ID` and `_CLIENT_SECRET`.
   * `STELLWERK_<APP>_OAUTH_URL` takes the place of the origin of both endpoints.
   */
  app: string;
  /** The default of `STELLWERK_<APP>_TENANT`, which takes the place of `{tenant}` in both endpoints. */
  tenant?: string;
  authorizationUrl: string;
  tokenUrl: string;
  scopes: string[];
  /** Wider ones, which take their place if a person asks for `fullAccess`. */
  fullAccessScopes?: string[];
  /** Added to the authorization request, such as Google's `access_type`. */
  parameters?: Record<string, string>;
  /** How the client's secret is sent. By default in the body. */
  clientAuth?: 'body' | 'basic';
  /** Turns an answer of the token endpoint that is not standard into one that is. */
  standardize?: (body: JsonObject) => JsonObject;
}

/** What OAuth's grant of client credentials takes. */
export interface AppCredentials {
  tenant: string;
  clientId: string;
  clientSecret: string;
  scopes: string[];
}

/** After an `unauthorized` fault the token is refreshed once, and the read, write or poll starts over. */
export interface Account {
  /** The key fields as their schema gave them. With OAuth, what the token endpoint said beside its tokens. */
  fields: JsonObject;
  /** Present with OAuth, and with the key of an app. */
  accessToken?: string;
  /** They are taken out of every result and fault. */
  secrets: string[];
}

export interface FileContent {
  name: string;
  /** Of a file to be saved, it may name the charset, which the saved file has as `encoding`. */
  type: string;
  encoding?: string;
  bytes: Buffer;
}

export interface ServiceContext {
  http: GuardedClient;
  account: Account;
  /** The service's, after the operator's override. */
  baseUrl: string;
  /** For one request. */
  timeoutMs: number;
}

/** Makes a file of the run, which is deleted with it. Refuses one that is empty or too large. */
export type SaveFile = (file: FileContent) => Promise<FileRef>;

export interface ReadContext extends ServiceContext {
  /** Opens a file of the run, given whole or by its id. Undefined for any other value. */
  openFile: (value: unknown) => Promise<FileContent | undefined>;
  saveFile: SaveFile;
  /** The workflow's. */
  timezone: string;
}

/** What is known of a write, whether or not it took effect. */
export interface WriteTrace {
  /** 32 hex digits, the same for every repeat. */
  idempotencyKey: string;
  /** No attempt that may have taken effect was sent before this time. */
  sentAt: Date;
  /** What `remember` gave for its latest attempt, by name. */
  memory: JsonObject;
}

export interface WriteContext extends ReadContext, Omit<WriteTrace, 'memory'> {
  /** An earlier attempt may have taken effect. A fault thrown now leads to `lookUp`, then to a person. */
  isRepeat: boolean;
  /** A person has approved these very values. */
  isApproved: boolean;
  /**
   * Stores a value for this write before anything is sent, such as the id of a draft, and gives the same
   * one to every later attempt. It is made anew only if `isStale` says so.
   */
  remember: <T extends Json>(
    name: string,
    make: () => Promise<T>,
    isStale?: (kept: T) => Promise<boolean>,
  ) => Promise<T>;
}

/** The one request that takes effect: connected, and not yet sent. */
export interface Effect {
  /**
   * Sends at once, ends within the tool's timeout, and gives the result. The faults `refused`, `busy` and
   * `unauthorized` promise that nothing happened. `AnswerLost` is a success.
   */
  send(): Promise<unknown>;
  /** Is always called last, sent or not. */
  abandon(): void;
}

interface ToolBase<Input extends z.ZodType> {
  description: Phrase;
  input: Input;
  /** The result's shape for the reference page, such as `{ id, url }`. */
  result: string;
  /** By default 30. Above that, the tool runs on the queue for slow work. */
  timeoutSeconds?: number;
}

interface ReadTool<Input extends z.ZodType = z.ZodType> extends ToolBase<Input> {
  read(input: z.output<Input>, context: ReadContext): Promise<unknown>;
}

interface WriteTool<Input extends z.ZodType = z.ZodType> extends ToolBase<Input> {
  /** The parameters that say where it goes: a recipient, a channel, an address. */
  destinations: string[];
  /** How an unknown outcome is settled. `repeat` promises that preparing and sending again writes once. */
  recovery: 'repeat' | 'lookup' | 'ask';
  /** May read, and make what is harmless to leave behind. It can run several times for one write. */
  prepare(input: z.output<Input>, context: WriteContext): Promise<Effect>;
  /** Gives the result if the service surely holds this very write, else undefined. Also follows a failed repeat. */
  lookUp?(input: z.output<Input>, context: ReadContext & WriteTrace): Promise<unknown>;
}

export type ServiceTool = ReadTool | WriteTool;

export const readTool = <Input extends z.ZodType>(tool: ReadTool<Input>): ServiceTool => tool;
export const writeTool = <Input extends z.ZodType>(tool: WriteTool<Input>): ServiceTool => tool;

/** For a `prepare` that finds nothing left to send. */
export function alreadyDone(result: unknown): Effect {
  return { send: () => Promise.resolve(result), abandon: () => undefined };
}

/** A recent write of the polling workflow, or of one that it called, at any service. */
export interface OwnWrite extends WriteTrace {
  tool: string;
  /** As the step gave it, before the tool's schema. */
  input: JsonObject;
  /** A write in flight is waited for. So it is undefined only if the outcome is unknown or the answer lost. */
  result?: Json;
}

export interface Occurrence<Output = unknown> {
  /** The same whenever this event is seen. An id starts one run, so polls may overlap. */
  id: string;
  /** For `reopen`. An event whose `load` asks the service should have one, or a failure holds up all later events. */
  locator?: Json;
  /** Is called only if a run is to start. Undefined skips the event, such as one that is gone by now. */
  load(means: { saveFile: SaveFile; ownWrites: () => Promise<OwnWrite[]> }): Promise<Output | undefined>;
  /** Whether that write caused the event, which then starts no run. It is asked after `load`. */
  isEchoOf?(write: OwnWrite, all: OwnWrite[]): boolean;
}

export interface PollContext extends ServiceContext {
  /** Runs when the poll and its loads are over, such as to close a socket. */
  atEnd: (cleanUp: () => unknown) => void;
}

export interface ServiceEvent<
  Input extends z.ZodType = z.ZodType,
  Output extends z.ZodType = z.ZodType,
  Cursor = unknown,
> {
  description: Phrase;
  input: Input;
  /** The shape of the field `event`. Its descriptions go to the reference page. */
  output: Output;
  /** How often to poll, unless the operator says. By default `usualPollSeconds`. */
  pollSeconds?: number;
  /** A cursor for now, so that the past starts no run. It is stored as JSON. */
  begin(input: z.output<Input>, context: PollContext): Promise<Cursor>;
  /** Oldest first. The new cursor is stored once every event has its run. With `more`, the next poll follows at once. */
  poll(
    input: z.output<Input>,
    cursor: Cursor,
    context: PollContext,
  ): Promise<{ events: Occurrence<z.input<Output>>[]; cursor: NoInfer<Cursor>; more?: boolean }>;
  /** Gives an occurrence again by its `locator`, after its `load` has failed. Undefined if it is gone. */
  reopen?(
    input: z.output<Input>,
    locator: Json,
    context: PollContext,
  ): Promise<Occurrence<z.input<Output>> | undefined>;
}

export const usualPollSeconds = 60;

export const defineEvent = <Input extends z.ZodType, Output extends z.ZodType, Cursor>(
  event: ServiceEvent<Input, Output, Cursor>,
): ServiceEvent => event;
