import { phrase } from '../../../schemas/phrase.ts';
import { type Format, identify } from './identify.ts';
import {
  type Content,
  type DocumentFile,
  type Encodings,
  type Reading,
  requireWithinLimit,
  Unreadable,
  unreadable,
} from './reading.ts';

const mailsWithinMail = 3;

type Parser = (bytes: Uint8Array, encodings: Encodings) => Content | Promise<Content>;

/** `depth` counts the mails that the file is attached to. */
export async function parseDocument(file: DocumentFile, depth = 0): Promise<Reading> {
  try {
    if (file.bytes.length === 0)
      throw new Unreadable(
        phrase('is empty. Upload the complete file.', 'ist leer. Laden Sie die vollständige Datei hoch.'),
      );
    const format = await identify(file);
    const parse = await loadParser(format, depth);
    const content = await blamingTheFile(format, () => parse(file.bytes, file));
    if (content.isWordless) return { kind: 'image', layout: content.layout };
    requireWithinLimit(content.text.length);
    if (content.text.trim() === '') {
      throw new Unreadable(
        phrase(
          'contains no text. If its content is a picture, upload that as PNG or JPEG.',
          'enthält keinen Text. Ist der Inhalt ein Bild, laden Sie dieses als PNG oder JPEG hoch.',
        ),
      );
    }
    return { kind: 'text', ...content };
  } catch (error) {
    if (error instanceof Unreadable) return unreadable(file.name, error.phrase);
    throw error;
  }
}

/** A file should not pay for the libraries of other formats. */
async function loadParser(format: Format, depth: number): Promise<Parser> {
  switch (format) {
    case 'pdf':
      return (await import('./formats/pdf.ts')).readPdf;
    case 'picture':
      return (await import('./formats/picture.ts')).readPicture;
    case 'docx':
      return (await import('./formats/word/docx.ts')).readDocx;
    case 'xlsx':
      return (await import('./formats/workbook/xlsx.ts')).readXlsx;
    case 'ods':
      return (await import('./formats/workbook/ods.ts')).readOds;
    case 'csv':
      return (await import('./formats/csv.ts')).readCsv;
    case 'xml':
      return (await import('./formats/xml.ts')).readXml;
    case 'html':
      return (await import('./formats/html.ts')).readHtml;
    case 'text':
      return (await import('./formats/text.ts')).readText;
    case 'mail':
    case 'msg': {
      if (depth > mailsWithinMail) {
        throw new Unreadable(
          phrase(
            `is nested more than ${mailsWithinMail} mails deep. Upload it on its own.`,
            `ist mehr als ${mailsWithinMail} E-Mails tief verschachtelt. Laden Sie die Datei einzeln hoch.`,
          ),
        );
      }
      const readMail =
        format === 'msg'
          ? (await import('./formats/mail/msg.ts')).readMsg
          : (await import('./formats/mail/eml.ts')).readEml;
      return (bytes, { chosenEncoding }) =>
        readMail(bytes, (attachment) => parseDocument({ ...attachment, chosenEncoding }, depth + 1));
    }
  }
}

export async function blamingTheFile<T>(format: Format, parse: () => T | Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof Unreadable || isOfInstallation(error)) throw error;
    const kind = format === 'picture' ? format : format.toUpperCase();
    throw new Unreadable(
      phrase(
        `is damaged or not a valid ${kind} file. Export or download it again.`,
        `ist beschädigt oder keine gültige ${format === 'picture' ? 'Bilddatei' : `${kind}-Datei`}. Exportieren Sie die Datei erneut, oder laden Sie sie neu herunter.`,
      ),
    );
  }
}

/** OCR is loaded in the middle of a file, and a library that is missing then is not the file's fault. */
function isOfInstallation(error: unknown): boolean {
  return (
    error instanceof Error && 'code' in error && /MODULE_NOT_FOUND|DLOPEN|ENOENT/.test(String(error.code))
  );
}
