import { ValueError } from '../../compiler/errors.ts';
import type { Files } from '../../engine/ports.ts';
import { isRefused } from '../../tools/files/reading/reading.ts';
import { compute, TooMuchWork } from '../computation/compute.ts';
import { readStoredFile, visibleTextOf } from '../file-readings.ts';
import { picturesOfPages } from '../page-pictures.ts';

export const liveFiles: Files = {
  async read(file) {
    const reading = await readStoredFile(file);
    if (isRefused(reading)) return reading;
    const pages = reading.layout?.pages.flatMap(({ hasPictures }, index) => (hasPictures ? index + 1 : []));
    return reading.kind === 'text' ? { kind: 'text', text: reading.text, pages } : { kind: 'image', pages };
  },
  async locate({ workspace }, file, sought) {
    const reading = await readStoredFile(file);
    if (reading.kind !== 'text') return sought.map(() => null);
    const { layout } = reading;
    try {
      return await compute(
        workspace,
        'locateInFile',
        file.id,
        { text: layout ? '' : visibleTextOf(reading), layout },
        sought,
      );
    } catch (error) {
      throw error instanceof TooMuchWork ? new ValueError(error.phrase) : error;
    }
  },
  async picturesOf(file, pages) {
    const pictures = await picturesOfPages(file, pages);
    return isRefused(pictures) ? [] : pictures.map((picture) => picture.toString('base64'));
  },
};
