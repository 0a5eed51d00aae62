import { WebtableError } from '@webtable/engine';
import type { FaultCode } from '../events.ts';
import { limits } from '../limits.ts';

/** Why a request got no usable response. Its message is a sentence. */
export class Fault extends Error {
  /** A `local-fault` is this machine's or its proxy's. It says nothing of the site, and is never recorded. */
  readonly code: FaultCode | 'local-fault';

  constructor(code: Fault['code'], message: string) {
    super(message);
    this.code = code;
  }
}

type SystemError = NodeJS.ErrnoException & { readonly reason?: string };

const OUT_OF_FILES = /^E[MN]FILE$/;
const NO_ROUTE = /^E(?:NETDOWN|NETUNREACH|ADDRNOTAVAIL|AFNOSUPPORT)$/;
const LOCAL = /^(?:ENOBUFS|ENOMEM|EAI_MEMORY|ENOSPC|EBUSY|EACCES|EPERM|EADDRINUSE|ERR_MODULE_NOT_FOUND)$/;
const NO_ADDRESS = /^(?:ENOTFOUND|ENODATA|EAI_AGAIN|EAI_FAIL)$/;

/** Where several addresses were tried, one that this machine has no route to says the least. */
function causeOf(error: unknown): SystemError {
  const { errors = [error] } = error as { errors?: unknown[] };
  return ((errors as SystemError[]).find(({ code }) => !NO_ROUTE.test(String(code))) ?? errors[0]) as SystemError;
}

export const isOutOfFiles = (error: unknown): boolean => OUT_OF_FILES.test(String(causeOf(error).code));

/** Whether nothing was heard from the host, as also happens on a machine with no network. */
export function isSilence(error: unknown): boolean {
  const { code = '' } = causeOf(error);
  return NO_ADDRESS.test(code) || code === 'ETIMEDOUT' || code === 'EHOSTUNREACH';
}

/** `answered` tells whether the headers had arrived. */
export function faultOf(error: unknown, host: string, answered: boolean): Fault {
  if (error instanceof Fault) return error;
  if (error instanceof WebtableError) return new Fault('encoding', error.message);
  const { code, message = String(error), reason } = causeOf(error);
  const is = (pattern: RegExp): boolean => pattern.test(String(code));
  if (is(OUT_OF_FILES))
    return new Fault(
      'local-fault',
      `This machine allows no more open files (${code}). Raise the limit with "ulimit -n".`,
    );
  if (is(NO_ROUTE))
    return new Fault('local-fault', `This machine has no route to ${host} (${code}). Check its network.`);
  if (is(LOCAL) || error instanceof TypeError || error instanceof RangeError)
    return new Fault('local-fault', `This machine could not make the request: ${message.replace(/\.$/, '')}.`);
  if (is(NO_ADDRESS)) return new Fault('dns', `No address was found for ${host}.`);
  if (is(/^ECONNREFUSED$/)) return new Fault('refused', `${host} refused the connection.`);
  if (is(/^ETIMEDOUT$/)) return new Fault('timeout', `${host} did not accept a connection in time.`);
  if (is(/^HPE_HEADER_OVERFLOW$/))
    return new Fault('protocol', `The headers are larger than the limit of ${limits.headerBytes} bytes.`);
  if (answered) return new Fault('cut-off', 'The body was cut off.');
  if (is(/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/))
    return new Fault('tls', `${host} does not speak HTTPS there; try http://.`);
  if (is(/ALTNAME_INVALID/)) return new Fault('tls', `The certificate of ${host} does not match its name.`);
  if (is(/CERT|^ERR_(?:SSL|TLS)|^UNABLE_TO_|^INVALID_(?:CA|PURPOSE)/))
    return new Fault('tls', `The secure connection to ${host} failed: ${(reason ?? message).split(/[;\n]/, 1)[0]}.`);
  if (is(/^HPE_/)) return new Fault('protocol', `What ${host} sent is not valid HTTP: ${reason ?? message}.`);
  return new Fault('connection', `The connection to ${host} failed: ${message.replace(/\.$/, '')}.`);
}
