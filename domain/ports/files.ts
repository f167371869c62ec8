import type { Files } from '../../engine/ports.ts';
import { fileBytes } from '../../store/files.ts';
import { readDocument } from '../../tools/files/reading/read.ts';

export const liveFiles: Files = {
  read: async (file) => readDocument({ ...file, bytes: await fileBytes(file.id) }),
  base64Of: async ({ id }) => (await fileBytes(id)).toString('base64'),
};
