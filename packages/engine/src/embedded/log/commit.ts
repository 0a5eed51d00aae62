// A commit frame holds the batches that were written together: its number and the clock, then each batch as a count
// of mutations, each a kind, a store and two strings with their lengths.
import { type Mutation, mutationBytes } from '../../backend.ts';
import { ByteReader, ByteWriter, MAX_VARINT_BYTES } from '../disk/bytes.ts';
import { HEADER_BYTES } from '../disk/frame.ts';
import { KINDS, PUT } from './kinds.ts';
import type { LoggedPuts } from './packed-puts.ts';

export interface LoggedBatch {
  readonly mutations: readonly Mutation[];
  /** They follow the mutations. */
  readonly packed?: { readonly puts: readonly LoggedPuts[]; readonly now: number };
}

export interface Commit {
  readonly sequence: number;
  readonly clock: number;
  readonly batches: readonly LoggedBatch[];
}

export interface EncodedCommit extends Commit {
  /** With room for its header. */
  readonly frame: Buffer;
}

/** Where the first batch starts in a frame. */
export const BATCHES_AT = HEADER_BYTES + 16;

export function countOf({ mutations, packed }: LoggedBatch): number {
  return packed ? packed.puts.reduce((sum, { count }) => sum + count, mutations.length) : mutations.length;
}

/** The most that a batch takes in a frame. */
export function bytesOf({ mutations, packed }: LoggedBatch): number {
  let bytes = MAX_VARINT_BYTES;
  for (const mutation of mutations) bytes += mutationBytes(mutation) + 4 * MAX_VARINT_BYTES;
  return packed ? packed.puts.reduce((sum, puts) => sum + puts.bytes, bytes) : bytes;
}

/** All of a batch's mutations, with those that are packed. */
export function mutationsOf({ mutations, packed }: LoggedBatch): readonly Mutation[] {
  return packed ? mutations.concat(...packed.puts.map((puts) => puts.mutations(packed.now))) : mutations;
}

function encodeMutation(out: ByteWriter, mutation: Mutation): void {
  const first = mutation.kind === 'put' ? mutation.key : mutation.start;
  out.varint(mutation.kind === 'put' ? PUT : KINDS.indexOf(mutation.kind));
  out.varint(mutation.store);
  out.varint(first.length);
  out.binary(first);
  out.varint(mutationBytes(mutation) - first.length);
  if (mutation.kind === 'put') out.bytes(mutation.value);
  else out.binary(mutation.end);
}

/** Lays the commit out in a buffer from `room`. */
export function encodeCommit({ sequence, clock, batches }: Commit, room: (bytes: number) => Buffer): EncodedCommit {
  const out = new ByteWriter(room(batches.reduce((sum, batch) => sum + bytesOf(batch), BATCHES_AT)), HEADER_BYTES);
  out.number(sequence);
  out.number(clock);
  for (const batch of batches) {
    const { mutations, packed } = batch;
    out.varint(countOf(batch));
    for (const mutation of mutations) encodeMutation(out, mutation);
    if (packed) for (const puts of packed.puts) puts.copyTo(out, packed.now);
  }
  return { sequence, clock, batches, frame: out.buffer.subarray(0, out.offset) };
}

function decodeMutation(input: ByteReader): Mutation {
  const kind = KINDS[input.varint()] as Mutation['kind'];
  const store = input.varint();
  const first = input.binary(input.varint());
  if (kind === 'put') return { kind, store, key: first, value: input.bytes(input.varint()) };
  return { kind, store, start: first, end: input.binary(input.varint()) };
}

/** A commit as it was found in a log. */
export interface StoredCommit {
  readonly sequence: number;
  readonly clock: number;
  readonly payload: Buffer;
}

export function readCommit(payload: Buffer): StoredCommit {
  const input = new ByteReader(payload);
  return { sequence: input.number(), clock: input.number(), payload };
}

export function decodeBatches({ payload }: StoredCommit): Mutation[][] {
  const input = new ByteReader(payload, BATCHES_AT - HEADER_BYTES);
  const batches: Mutation[][] = [];
  while (!input.done) batches.push(Array.from({ length: input.varint() }, () => decodeMutation(input)));
  return batches;
}
