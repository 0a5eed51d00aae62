const EMPTY: Buffer = Buffer.alloc(0);

/** Takes bytes from a stream in the amounts asked for. Each call gives fewer only at the end of the stream. */
export class ByteReader {
  /** How many bytes have been taken. */
  position = 0;
  readonly #chunks: AsyncIterator<Buffer>;
  #held = EMPTY;
  /** Thrown only once the bytes before it have been taken. */
  #failure: { readonly error: unknown } | undefined;

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** The next bytes without taking them. A failure of the stream looks like its end here. */
  async peek(length: number): Promise<Buffer> {
    while (this.#held.length < length && (await this.#pull()));
    return this.#held.subarray(0, length);
  }

  async startsWith(text: string): Promise<boolean> {
    return (await this.peek(text.length)).toString('latin1') === text;
  }

  /** Whatever is at hand, up to `most` bytes. Empty at the end. */
  async some(most = Infinity): Promise<Buffer> {
    if ((await this.peek(1)).length === 0 && this.#failure) throw this.#failure.error;
    const taken = this.#held.subarray(0, most);
    this.#held = this.#held.subarray(taken.length);
    this.position += taken.length;
    return taken;
  }

  unread(bytes: Buffer): void {
    this.#hold(bytes, this.#held);
    this.position -= bytes.length;
  }

  async read(length: number): Promise<Buffer> {
    // A view keeps all of its chunk alive, so only most of a chunk is given as one.
    if (length <= this.#held.length && 2 * length > this.#held.buffer.byteLength) return this.some(length);
    const bytes = Buffer.allocUnsafe(length);
    let filled = 0;
    for await (const chunk of this.chunks(length)) filled += chunk.copy(bytes, filled);
    return bytes.subarray(0, filled);
  }

  /** Resolves to whether there were that many. */
  async skip(length: number): Promise<boolean> {
    let left = length;
    for await (const chunk of this.chunks(length)) left -= chunk.length;
    return left === 0;
  }

  async *chunks(length = Infinity): AsyncGenerator<Buffer> {
    for (let left = length; left > 0; ) {
      const chunk = await this.some(left);
      if (chunk.length === 0) return;
      left -= chunk.length;
      yield chunk;
    }
  }

  /** Takes all up to and including `byte`, and gives the first `most` of it, or undefined if the stream ends first. */
  async through(byte: number, most: number): Promise<Buffer | undefined> {
    let kept = EMPTY;
    for (let chunk = await this.some(); chunk.length > 0; chunk = await this.some()) {
      const end = chunk.indexOf(byte) + 1;
      const part = chunk.subarray(0, Math.min(end || Infinity, most - kept.length));
      if (part.length > 0) kept = kept.length > 0 ? Buffer.concat([kept, part]) : part;
      if (end === 0) continue;
      this.unread(chunk.subarray(end));
      return kept;
    }
    return undefined;
  }

  /** Takes every byte that passes the test, and resolves to whether anything follows. */
  async skipWhile(test: (byte: number) => boolean): Promise<boolean> {
    for (let chunk = await this.some(); chunk.length > 0; chunk = await this.some()) {
      const end = chunk.findIndex((byte) => !test(byte));
      if (end < 0) continue;
      this.unread(chunk.subarray(end));
      return true;
    }
    return false;
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  #hold(first: Buffer, second: Buffer): void {
    this.#held = first.length === 0 ? second : second.length === 0 ? first : Buffer.concat([first, second]);
  }

  async #pull(): Promise<boolean> {
    if (this.#failure) return false;
    try {
      const { done, value } = await this.#chunks.next();
      if (!done) this.#hold(this.#held, value);
      return !done;
    } catch (error) {
      this.#failure = { error };
      return false;
    }
  }
}
