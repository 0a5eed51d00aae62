import { deflateSync } from 'node:zlib';

/** A PDF of one page, whose content stream is `deflated`. */
export function pdfWith(deflated: Buffer, info = ''): Buffer {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Kids[3 0 R]/Count 1>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>',
    `<</Length ${deflated.length}/Filter/FlateDecode>>\nstream\n${deflated.toString('latin1')}\nendstream`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    `<<${info}>>`,
  ];
  let file = '%PDF-1.4\n';
  const places = objects.map((object, index) => {
    const place = file.length;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return `${String(place).padStart(10, '0')} 00000 n \n`;
  });
  const table = `xref\n0 7\n0000000000 65535 f \n${places.join('')}`;
  return Buffer.from(
    `${file}${table}trailer\n<</Size 7/Root 1 0 R/Info 6 0 R>>\nstartxref\n${file.length}\n%%EOF`,
    'latin1',
  );
}

export function pdf(lines: readonly string[], info = ''): Buffer {
  return pdfWith(deflateSync(`BT /F 12 Tf 14 TL 50 750 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`), info);
}
