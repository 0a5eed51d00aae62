import { generate } from 'selfsigned';

/** A key and a certificate for these names and for 127.0.0.1. The certificate is its own authority. */
export async function certificateFor(...names: string[]): Promise<{ cert: string; key: string }> {
  const altNames = [...names.map((value) => ({ type: 2 as const, value })), { type: 7 as const, ip: '127.0.0.1' }];
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'Test server' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  return { cert, key };
}
