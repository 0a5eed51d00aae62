// The thread that reads PDFs. It is JavaScript so that Node can start it from the source, the build and a bundle alike.
import { parentPort, workerData } from 'node:worker_threads';

/** Where this module has ended up. */
export const url = import.meta.url;

/**
 * @param {Uint8Array} data
 * @param {number} maxChars
 * @returns {Promise<import('./pdf.ts').PdfText>}
 */
async function read(data, maxChars) {
  const { getDocumentProxy } = await import('unpdf');
  const pdf = await getDocumentProxy(data, { verbosity: 0 });
  try {
    let text = '';
    for (let number = 1; number <= pdf.numPages && text.length < maxChars; number++) {
      const page = await pdf.getPage(number);
      for (const item of (await page.getTextContent()).items)
        if ('str' in item) text += item.hasEOL ? `${item.str}\n` : item.str;
      text += '\n';
      page.cleanup();
    }
    const { Title: title } = /** @type {{ Title?: unknown }} */ ((await pdf.getMetadata()).info);
    return {
      text: text.slice(0, maxChars),
      title: typeof title === 'string' ? title : '',
      cut: text.length >= maxChars,
    };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

if (workerData?.pdfChars) {
  await (await import('unpdf')).getResolvedPDFJS();
  parentPort?.postMessage('ready');
  parentPort?.on('message', async (data) =>
    parentPort?.postMessage(await read(data, workerData.pdfChars).catch(() => undefined)),
  );
}
