import { decodeText } from '@webtable/content';
import { print } from './output.ts';

/** Shows a crawled body on a terminal, which its exact bytes could take control of. */
export async function printText(body: Buffer, contentType: string): Promise<void> {
  for (const line of decodeText(body, contentType)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/))
    await print(line);
}
