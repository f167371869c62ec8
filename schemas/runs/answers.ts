import type { JsonObject } from '../json.ts';
import type { Phrase } from '../phrase.ts';

/** What a tool answered, before it is parsed. */
export interface ToolAnswer {
  body: string;
  /** Whether the body is meant to be JSON. */
  isJson: boolean;
  /** The outside sources that shaped it. */
  origins: string[];
  /** The address that a `Link` header gives for the rest of a list. */
  nextPage?: string;
  /** The `status` and the `headers` of an HTTP integration's answer. */
  response?: JsonObject;
  /** Why the body is missing, although the service reported a success. */
  lost?: Phrase;
  /** The body is not the service's own answer to the write: a lookup has found it, or a person has given it. */
  isSubstitute?: boolean;
}
