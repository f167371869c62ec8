import { z } from 'zod';
import { phrase } from '../../schemas/phrase.ts';
import { ToolFault } from '../faults.ts';

/** A file of the run as a tool takes it: whole, or by its id. `openFile` opens it. */
export const GivenFile = z.union([z.string(), z.looseObject({ id: z.string() })]);

export const noSuchFile = () =>
  new ToolFault('refused', phrase('"file" is no file of this run', '„file“ ist keine Datei dieses Laufs'));
