// Local clusters and databases that go when a measurement ends.
import { randomUUID } from 'node:crypto';
import { open } from '@webtable/engine';
import { History } from '@webtable/history';
import { LocalCluster } from '@webtable/mongodb';
import { MongoClient } from 'mongodb';
import { scratch, timeCommand, webtableCommand } from '../frame/measure.mjs';

/** With the `directory` of a cluster that is running, it uses that one. */
export async function onCluster({ shards, directory }, work) {
  const cluster = directory ? LocalCluster.at(directory) : await LocalCluster.start(scratch(), { port: 0, shards });
  // Its members would outlive a benchmark that is interrupted.
  const members = directory ? [] : await cluster.members();
  const kill = () => members.map(({ pid }) => process.kill(pid, 'SIGKILL'));
  process.prependOnceListener('exit', kill);
  try {
    return await work(cluster);
  } finally {
    process.off('exit', kill);
    if (!directory) await cluster.stop();
  }
}

/** Gives `work` the location of a database that does not exist yet, and the driver's handle for it. */
export async function inDatabase({ url }, work) {
  const name = `bench-${randomUUID().slice(0, 8)}`;
  const client = new MongoClient(url);
  try {
    return await work(`${url}/${name}`, client.db(name));
  } finally {
    await client
      .db(name)
      .dropDatabase()
      .finally(() => client.close());
  }
}

export async function withHistory(location, work) {
  const db = await open(location);
  try {
    return await work(await History.open(db));
  } finally {
    await db.close();
  }
}

export async function storedPages(history) {
  let pages = 0;
  for await (const host of history.hosts()) pages += host.pages;
  return pages;
}

/** Runs one command in so many processes at once, and gives the times of each. */
export function runWorkers(count, location, ...args) {
  const run = () => timeCommand(process.execPath, [webtableCommand, ...args, '--db', location]);
  return Promise.all(Array.from({ length: count }, run));
}

/** How many documents each shard's primary inserts, updates and deletes during `work`, by its own count. */
export async function writesDuring(cluster, work) {
  const count = async () => (await cluster.writes()).map((each) => each.inserted + each.updated + each.deleted);
  const before = await count();
  await work();
  return (await count()).map((after, shard) => after - before[shard]);
}
