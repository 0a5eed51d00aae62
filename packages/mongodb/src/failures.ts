// What the driver's errors mean for us.
import {
  MongoBulkWriteError,
  MongoError,
  MongoNetworkError,
  MongoServerError,
  MongoServerSelectionError,
} from 'mongodb';

/** By the numbers in MongoDB's `error_codes.yml`, since an error of one write in several comes without its name. */
const CODES = {
  duplicate: [11_000],
  /** WriteConflict, LockTimeout and MaxTimeMSExpired. */
  blocked: [112, 24, 50],
  /** SnapshotTooOld and StaleChunkHistory. */
  expired: [239, 250],
  /** TransactionTooLarge and TransactionTooLargeForCache. */
  oversize: [257, 388],
  unknownConcern: [79],
  /** ChangeStreamFatalError and ChangeStreamHistoryLost. */
  historyLost: [280, 286],
  unauthorized: [13],
  collectionExists: [48],
  /** AlreadyInitialized. */
  shardedOtherwise: [23],
  /** Whatever Atlas refuses before it reaches MongoDB. */
  atlas: [8000],
  /** A member is unreachable, is shutting down or is no longer primary, or a range is on the move. */
  passing: [
    6, 7, 43, 46, 63, 64, 89, 91, 117, 133, 134, 150, 175, 189, 202, 237, 246, 249, 251, 262, 272, 279, 290, 317, 384,
    9001, 10_107, 11_600, 11_601, 11_602, 13_388, 13_435, 13_436,
  ],
};

export function isFailure(error: unknown, kind: keyof typeof CODES): boolean {
  return error instanceof MongoServerError && CODES[kind].includes(error.code as number);
}

/** Whether the server, and not just the driver, says that the transaction did not commit, and may be run again. */
export function wasAborted(error: unknown): boolean {
  return error instanceof MongoServerError && error.hasErrorLabel('TransientTransactionError');
}

/** Whether the same request may succeed in a while. */
export function mayPass(error: unknown): boolean {
  return (
    error instanceof MongoNetworkError ||
    error instanceof MongoServerSelectionError ||
    (error instanceof MongoError && error.hasErrorLabel('RetryableWriteError')) ||
    (error instanceof MongoError && error.hasErrorLabel('TransientTransactionError')) ||
    // `insertMany` wraps the driver's own errors, such as that of a pool which was cleared.
    (error instanceof MongoBulkWriteError && mayPass(error.errorResponse)) ||
    isFailure(error, 'passing') ||
    isFailure(error, 'blocked')
  );
}
