// PDF.js is written for newer versions of Node than 20. The additions stay in the parsing thread.
import 'core-js/stable/array-buffer/index.js';
import 'core-js/stable/iterator/index.js';
import 'core-js/stable/set/index.js';
import {
  extractAttachments,
  extractFormFields,
  extractText,
  getDocumentProxy,
  getResolvedPDFJS,
  inspectPages,
} from 'unpdf';
import { type Content, requireWithinLimit, Unreadable } from '../reading.ts';
import { readXml } from './xml.ts';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

interface Extra {
  text: string;
  hasContent: boolean;
}

/** A scan may carry a line of real text, such as a stamp or the scanner's name. */
const stampCharacters = 100;
const scanCoverage = 0.5;
const onlyPictures =
  'has no text: it is a scan or holds only pictures. Run text recognition (OCR) on it, or upload its pages as PNG or JPEG.';

// Loaded now, so that a broken installation is not reported as a damaged file.
await getResolvedPDFJS();

export async function readPdf(bytes: Uint8Array): Promise<Content> {
  const pdf = await open(bytes);
  const pages = (await extractText(pdf)).text.map((text) => text.trim());
  requireWithinLimit(pages.join('').length);
  const extras = [...(await formFields(pdf)), ...(await embeddedFiles(pdf))];

  const hasExtras = extras.some(({ hasContent }) => hasContent);
  if (!hasExtras && pages.every((text) => text === '')) throw new Unreadable(onlyPictures);
  const scans = await scannedPages(pdf, pages);
  if (!hasExtras && pages.every((text, index) => text === '' || scans.has(index + 1))) {
    throw new Unreadable(onlyPictures);
  }
  const shownPages = pages.map((text, index) => {
    const number = index + 1;
    if (scans.has(number)) return `[Page ${number} is a picture, which was not read]\n${text}`.trim();
    if (text === '') return `[Page ${number} has no text]`;
    return pages.length === 1 ? text : `[Page ${number}]\n${text}`;
  });
  return { text: [...shownPages, ...extras.map(({ text }) => text)].join('\n\n') };
}

async function open(bytes: Uint8Array): Promise<Pdf> {
  try {
    // PDF.js takes the buffer away from its caller, so it gets a copy.
    return await getDocumentProxy(new Uint8Array(bytes));
  } catch (error) {
    if (error instanceof Error && error.name === 'PasswordException') {
      throw new Unreadable('is protected by a password. Upload a copy without the password.');
    }
    throw error;
  }
}

async function scannedPages(pdf: Pdf, pages: string[]): Promise<Set<number>> {
  // Inspecting decodes a page's pictures, which is too slow to do for every page.
  const sparse = pages.flatMap((text, index) => (text.length < stampCharacters ? index + 1 : []));
  const scans = new Set<number>();
  for (const number of sparse) {
    const [page] = (await inspectPages(pdf, { pages: [number] })).pages;
    const leastCoverage = page?.textLength === 0 ? 0 : scanCoverage;
    // Invisible text is what text recognition lays over a scan.
    if (page?.invisibleTextLength === 0 && page.imageCoverage > leastCoverage) scans.add(number);
    (await pdf.getPage(number)).cleanup();
  }
  return scans;
}

async function formFields(pdf: Pdf): Promise<Extra[]> {
  const lines = (await extractFormFields(pdf))
    .filter(({ value }) => value)
    .map(({ name, value }) => `${name}: ${JSON.stringify(value)}`);
  return lines.length === 0 ? [] : [{ text: ['[Form fields]', ...lines].join('\n'), hasContent: true }];
}

/** ZUGFeRD and Factur-X invoices carry their binding data as an attached XML file. */
async function embeddedFiles(pdf: Pdf): Promise<Extra[]> {
  return (await extractAttachments(pdf)).map(({ filename, data }) => {
    const label = `Embedded file ${JSON.stringify(filename)}`;
    if (!/\.xml$/i.test(filename)) return { text: `[${label} was not read]`, hasContent: false };
    try {
      return { text: `[${label}]\n${readXml(data).text}`, hasContent: true };
    } catch (error) {
      if (error instanceof Unreadable) return { text: `[${label} ${error.message}]`, hasContent: false };
      throw error;
    }
  });
}
