import { fileTypeFromBuffer } from 'file-type';
import type { Sharp } from 'sharp';
import { phrase } from '../../../../schemas/phrase.ts';
import { Unreadable } from '../reading.ts';
import type { Size } from './geometry.ts';
import { imageOf, openPicture, turned } from './images.ts';

export interface PageChoice {
  /** From 1. */
  page: number;
  rotation: number;
}

/** Providers scale larger pictures down, or refuse them. As a JPEG, this stays well below their limits of 4 MB and up. */
const longestSide = 1600;
/** Some providers refuse a picture that is thinner than this. */
const shortestSide = 32;

/** Pages of a PDF or of a picture file, upright and as JPEG, for a model or a person to look at. */
export async function drawPages(bytes: Uint8Array, choices: PageChoice[]): Promise<Uint8Array[]> {
  const isPicture = (await fileTypeFromBuffer(bytes))?.mime.startsWith('image/');
  const pictures: Uint8Array[] = [];
  for (const { page, rotation } of choices) {
    const image = await (isPicture ? picturePage(bytes, page - 1) : pdfPage(bytes, page - 1));
    pictures.push(await turned(image, rotation).jpeg({ quality: 82 }).toBuffer());
  }
  return pictures;
}

const scaleToFit = ({ width, height }: Size) => longestSide / Math.max(width, height);

async function picturePage(bytes: Uint8Array, index: number): Promise<Sharp> {
  try {
    const { image, size } = await openPicture(bytes, index);
    const side = (length: number) =>
      Math.max(Math.round(length * Math.min(scaleToFit(size), 1)), shortestSide);
    const fitted = image.resize(side(size.width), side(size.height), { fit: 'fill' }).toColourspace('srgb');
    const { data, info } = await fitted.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    return imageOf({ data, width: info.width, height: info.height, channels: 4 }).removeAlpha();
  } catch (error) {
    throw error instanceof Unreadable
      ? error
      : new Unreadable(
          phrase(
            'is damaged. Save it again as PNG or JPEG.',
            'ist beschädigt. Speichern Sie das Bild erneut als PNG oder JPEG.',
          ),
        );
  }
}

async function pdfPage(bytes: Uint8Array, index: number): Promise<Sharp> {
  const { withDocument } = await import('../pdf/pdfium.ts');
  const { mergeAnnotations } = await import('../pdf/annotations.ts');
  const { render, withPage } = await import('../pdf/page.ts');
  return withDocument(bytes, (document) => {
    mergeAnnotations(document, index);
    return imageOf(withPage(document, index, (page) => render(page, scaleToFit(page), 4))).removeAlpha();
  });
}
