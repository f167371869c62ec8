import { isRehearsedFile } from '../../domain/rehearsals/made-files.ts';
import { Unrecorded } from '../../domain/rehearsals/unrecorded.ts';
import type { Files } from '../../engine/ports.ts';
import { phrase, verbatim } from '../../schemas/phrase.ts';
import type { Playback } from '../playback.ts';

/** Gives what a model was shown of a file in the record. A file that no model saw is read now. */
export function recordedFiles({ script, terms }: Playback): Files {
  return {
    // Evidence is for those who decide, and nobody is asked in a rehearsal.
    locate: () => Promise.resolve(undefined),
    async read(file) {
      const reading = script.recorded?.files?.find(({ id }) => id === file.id)?.reading;
      if (isRehearsedFile(file))
        throw new Unrecorded(
          phrase(
            `It would read "${file.name}", which the run made with other content.`,
            `„${file.name}“ würde gelesen, doch der Lauf hat diese Datei mit anderem Inhalt erstellt.`,
          ),
        );
      if (!reading && terms.isCase)
        throw new Unrecorded(
          phrase(
            `The case does not hold the content of "${file.name}".`,
            `Im Testfall fehlt der Inhalt von „${file.name}“.`,
          ),
        );
      if (!reading) return terms.live.files.read(file);
      const { type, text: shown, detail = '', pages } = reading;
      // A case holds no pictures, so a model that is asked again gets only the text.
      if (type === 'content')
        return { kind: 'text', text: shown, shown, pages: terms.isCase ? undefined : pages };
      if (type === 'image') return { kind: 'image', shown, pages };
      // The engine names the file again.
      return {
        kind: 'unreadable',
        reason: verbatim(detail.replace(`"${file.name}" cannot be read. `, '')),
        shown,
      };
    },
    // A recorded turn needs no picture. The port for models fetches it if it has to ask again.
    picturesOf: (_file, pages) => Promise.resolve(pages.map(() => '')),
  };
}
