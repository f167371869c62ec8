import { isUtf8 } from 'node:buffer';
import type { Imported, ImportOptions, OperationList } from '../../schemas/definitions/openapi.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { computeApart } from '../computation/compute.ts';
import { Turns } from '../computation/turns.ts';
import { invalid } from '../errors.ts';
import type { Upload } from '../files.ts';
import { requireBuilder } from '../workspaces/access.ts';

type ReadUpload = () => Promise<Upload>;

/** A specification takes far more time and memory than a template, so imports have a queue of their own. */
const turns = new Turns({ inAll: 1, perWorkspace: 1 });
const patience = { ms: 4 * limits.importSeconds * 1000, waiting: 4 };

export function getOperations(member: Member, upload: ReadUpload): Promise<OperationList> {
  return convert(member, upload);
}

export function importIntegration(
  member: Member,
  upload: ReadUpload,
  options: ImportOptions,
): Promise<Imported> {
  return convert(member, upload, options);
}

async function convert<T>(member: Member, upload: ReadUpload, options?: ImportOptions): Promise<T> {
  requireBuilder(member);
  const { bytes } = await upload();
  if (!isUtf8(bytes))
    throw invalid([
      {
        path: 'file',
        message: phrase(
          'is not UTF-8 text. Save it as UTF-8',
          'ist kein Text in UTF-8. Speichern Sie die Datei als UTF-8',
        ),
      },
    ]);
  const result = await turns.take({ workspace: member.workspace, subject: 'specification' }, patience, () =>
    computeApart('convertSpecification', [bytes.toString(), options]),
  );
  if (!result.ok) throw invalid(result.problems);
  return result.value as T;
}
