import { route } from '../../client/api.ts';
import { ListedFile } from '../../schemas/listed-files.ts';
import type { Context } from '../context.ts';
import { exitCodes, type ExitCode } from '../failure.ts';
import { table } from '../terminal/text.ts';

export async function files(
  { api, output }: Context,
  { delete: id }: { delete?: string },
): Promise<ExitCode> {
  if (id !== undefined) {
    await api.send('DELETE', route`/files/${id}`);
    output.print(`Deleted the file ${id}.`);
    output.document({ id, deleted: true });
    return exitCodes.success;
  }
  const listed = await api.list('/files', ListedFile);
  const rows = listed.items.map((file) => [
    file.id,
    file.name,
    String(file.size),
    file.inUse ? 'a run' : 'nothing',
  ]);
  output.printAll(rows.length ? table(['ID', 'NAME', 'BYTES', 'HELD BY'], rows) : ['You have no files.']);
  output.document(listed);
  return exitCodes.success;
}
