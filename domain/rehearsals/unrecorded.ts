import { PhrasedError } from '../../schemas/phrase.ts';

/** A rehearsal could go on only by guessing. It is no step's failure, so no `onFailure` takes it. */
export class Unrecorded extends PhrasedError {}
