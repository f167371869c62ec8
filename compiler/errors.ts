import { PhrasedError } from '../schemas/phrase.ts';

/** A template or rule met a value that it cannot use. The message becomes the step's failure. */
export class ValueError extends PhrasedError {
  override name = 'ValueError';
}
