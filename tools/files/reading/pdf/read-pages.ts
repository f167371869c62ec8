import { createHash } from 'node:crypto';
import { limits } from '../../../../schemas/limits.ts';
import { phrase } from '../../../../schemas/phrase.ts';
import type { Recognition } from '../ocr/recognize.ts';
import { announce, requireOcrWithinLimit } from '../pages/allowance.ts';
import { scaleForOcr } from '../pages/bitmap.ts';
import { counted, picturesReadByOcr, readByOcr, type ReadPage } from '../pages/compose.ts';
import { mapBox, turning } from '../pages/geometry.ts';
import { requireWithinLimit, Unreadable } from '../reading.ts';
import { objectsOf } from './objects.ts';
import { render, withPage } from './page.ts';
import { listOf, type PdfDocument } from './pdfium.ts';
import { type Survey, surveyPage } from './survey.ts';

/** Pictures amid text are read on so many pages, so that an illustrated manual does not take minutes. */
const pagesWithPicturesRead = 10;

export async function readPages(document: PdfDocument): Promise<ReadPage[]> {
  if (document.pageCount > limits.pagesPerFile)
    throw new Unreadable(
      phrase(
        `has more than the limit of ${limits.pagesPerFile} pages. Split it into smaller files.`,
        `hat mehr als die möglichen ${limits.pagesPerFile.toLocaleString('de')} Seiten. Teilen Sie die Datei in kleinere auf.`,
      ),
    );
  announce('pages', document.pageCount);
  let characters = 0;
  const surveys = listOf(document.pageCount, (index) => {
    const survey = surveyPage(document, index);
    characters += survey.words.reduce((sum, { text }) => sum + text.length, 0);
    requireWithinLimit(characters);
    return survey;
  });
  const chosen = chooseForOcr(surveys);
  announce('ocrPages', chosen.size);

  const known = new Map<string, Recognition>();
  const pages: ReadPage[] = [];
  for (const [index, survey] of surveys.entries())
    pages.push(
      chosen.has(survey)
        ? withOcr(survey, await recognizePage(document, index, survey, known))
        : withoutOcr(survey),
    );
  return pages;
}

/** Scanners lay invisible text over a scan. Nothing shows whether it is right, so it is only the last resort. */
const hasTextLayer = ({ unread, hiddenWords, pictures }: Survey) =>
  unread === 'scan' && pictures > 0 && hiddenWords.length > 0;

function chooseForOcr(surveys: Survey[]): Set<Survey> {
  const having = (unread: Survey['unread']) => surveys.filter((survey) => survey.unread === unread);
  let scans = having('scan');
  if (scans.length > limits.ocrPagesPerFile) scans = scans.filter((survey) => !hasTextLayer(survey));
  // The slides of a talk have little text on a large picture, and can do without OCR.
  const [bare, captioned] = [
    scans.filter(({ words }) => words.length === 0),
    scans.filter(({ words }) => words.length > 0),
  ];
  requireOcrWithinLimit(bare.length);
  const wanted = [
    ...bare,
    ...captioned,
    ...having('backdrop'),
    ...having('pictures').slice(0, pagesWithPicturesRead),
  ];
  return new Set(wanted.slice(0, limits.ocrPagesPerFile));
}

/** @param known By the hash of what was looked at, since a letterhead is the same on every page. */
async function recognizePage(
  document: PdfDocument,
  index: number,
  { size, settledText, unread }: Survey,
  known: Map<string, Recognition>,
): Promise<Recognition> {
  const { recognize } = await import('../ocr/recognize.ts');
  const scale = scaleForOcr(size);
  const bitmap = withPage(document, index, (page) => {
    const read = objectsOf(page).flatMap((object, at) =>
      object.kind === 'text' && settledText.has(at) ? object.handle : [],
    );
    return render(page, scale, 1, read);
  });
  const hash = createHash('sha256').update(String(unread)).update(bitmap.data).digest('hex');
  const recognition = known.get(hash) ?? (await recognize(bitmap, { scale, mayTurn: unread === 'scan' }));
  known.set(hash, recognition);
  return recognition;
}

function withOcr(survey: Survey, { words, rotation, notes }: Recognition): ReadPage {
  if (words.length === 0) {
    const page = withoutOcr({ ...survey, unread: undefined, pictures: 0 });
    return {
      ...page,
      hasPictures: true,
      notes: ['[This page has a picture in which OCR found no text]', ...page.notes],
    };
  }
  const { matrix, size } = turning(survey.size, rotation);
  const exact = survey.words.map((word) => ({
    ...word,
    box: mapBox(matrix, word.box),
    angle: word.angle + rotation,
  }));
  return {
    size,
    rotation,
    words: [...words, ...exact],
    isRecognized: true,
    hasPictures: true,
    source: survey.unread === 'scan' ? readByOcr : picturesReadByOcr,
    notes: [...notes, ...hiddenNote(survey), ...survey.notes],
  };
}

function withoutOcr(survey: Survey): ReadPage {
  const { size, words, hiddenWords, pictures, notes, unread } = survey;
  const page = { size, rotation: 0, hasPictures: pictures > 0 || unread !== undefined };
  if (hasTextLayer(survey)) {
    const source =
      'is a scan. This is the invisible text that came with it, which may differ from what the page shows';
    return { ...page, words: [...words, ...hiddenWords], isRecognized: true, source, notes };
  }
  const pictureNote = page.hasPictures
    ? [`[Not read: ${counted(pictures || 1, 'picture')} on this page]`]
    : [];
  return { ...page, words, isRecognized: false, notes: [...pictureNote, ...hiddenNote(survey), ...notes] };
}

function hiddenNote({ hiddenWords }: Survey): string[] {
  if (hiddenWords.length === 0) return [];
  return [`[Left out: ${counted(hiddenWords.length, 'word')} of hidden text, which a reader does not see]`];
}
