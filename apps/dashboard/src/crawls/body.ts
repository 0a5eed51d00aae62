import { essence } from '@webtable/content';
import { invalid } from '@webtable/content/input';
import { HTTPException } from 'hono/http-exception';
import { limits } from '../limits.ts';
import { badParameter } from '../shell/params.ts';
import type { Typed } from './fields.tsx';

async function readBytes({ body }: Request): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body?.values({ preventCancel: true }) ?? []) {
    bytes += chunk.length;
    if (bytes > limits.requestBytes)
      throw new HTTPException(413, {
        message: `The request is larger than the limit of ${limits.requestBytes} bytes.`,
      });
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A list is its items on a line each, `fields` may be an object of selectors by name, and null is an empty field. */
function asTyped(name: string, value: unknown): string {
  const pairs =
    name === 'fields' && typeof value === 'object' && value && !Array.isArray(value) && Object.entries(value);
  const items = pairs
    ? pairs.map(([field, selector]) => typeof selector === 'string' && `${field}=${selector}`)
    : [value ?? []].flat();
  if (items.some((item) => !['string', 'number', 'boolean'].includes(typeof item)))
    throw badParameter(name, 'It must be text, a number, true, false or a list of them.');
  return items.join('\n');
}

/** The boxes that clear settings share a name, and make a list. */
const fieldsOf = (form: FormData): object => ({
  ...Object.fromEntries(form),
  ...(form.has('clear') && { clear: form.getAll('clear') }),
});

/** The fields of a form or a JSON object. Any other body is refused, since without fields some actions take in every site. */
export async function readFields(request: Request): Promise<Typed> {
  const bytes = await readBytes(request);
  if (bytes.length === 0) return {};
  const type = request.headers.get('content-type') ?? '';
  const body = new Response(bytes, { headers: { 'content-type': type } });
  const read = essence(type) === 'application/json' ? body.json() : body.formData().then(fieldsOf);
  const fields: unknown = await read.catch(() => undefined);
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields))
    throw invalid('The body must be a form or a JSON object, with the Content-Type that says which.');
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, asTyped(name, value)]));
}
