// A sharded cluster with each member on a host of its own: two routers, a config server, and two shards of three.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient } from 'mongodb';
import { addHost } from './network.mjs';

const PORT = 27_017;
const SETS = { config: 1, shard1: 3, shard2: 3 };
const ELECTION_MS = 3000;

const addressOf = ({ host }) => `${host.address}:${PORT}`;

async function ask(member, command) {
  const options = { directConnection: true, serverSelectionTimeoutMS: 2000, socketTimeoutMS: 30_000 };
  const client = new MongoClient(`mongodb://${addressOf(member)}`, options);
  return client
    .db('admin')
    .command(command)
    .finally(() => client.close());
}

/** Resolves to the first answer that is not empty. */
async function eventually(what, work) {
  let cause;
  for (const end = Date.now() + 300_000; Date.now() < end; await sleep(300)) {
    try {
      const answer = await work();
      if (answer) return answer;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause });
}

async function addMember(directory, name, program, own) {
  const host = await addHost(name);
  const args = [...own, `--bind_ip=${host.address}`, '--nounixsocket', '--quiet', '--logappend'];
  args.push(`--logpath=${path.join(directory, name)}.log`, '--setParameter=diagnosticDataCollectionEnabled=false');
  const start = () => host.run(program, [...args, `--port=${PORT}`], { stdio: 'ignore' });
  let child = start();
  const member = {
    host,
    async kill() {
      if (!child.kill('SIGKILL')) throw new Error(`${name} had stopped by itself.`);
      await once(child, 'exit');
    },
    async restart() {
      child = start();
      await member.answers();
    },
    answers: () =>
      eventually(`${name} to answer`, async () => {
        const { msg, isWritablePrimary, secondary } = await ask(member, { hello: 1 });
        return msg === 'isdbgrid' || isWritablePrimary || secondary;
      }),
  };
  return member;
}

async function addSet(directory, set, size) {
  const members = [];
  for (const letter of 'abc'.slice(0, size)) {
    const name = `${set}-${letter}`;
    fs.mkdirSync(path.join(directory, name));
    const role = set === 'config' ? '--configsvr' : '--shardsvr';
    const own = [role, `--replSet=${set}`, `--dbpath=${path.join(directory, name)}`, '--wiredTigerCacheSizeGB=0.25'];
    members.push(await addMember(directory, name, 'mongod', own));
  }
  const replSetInitiate = {
    _id: set,
    configsvr: set === 'config',
    members: members.map((member, _id) => ({ _id, host: addressOf(member) })),
    settings: { electionTimeoutMillis: ELECTION_MS, heartbeatIntervalMillis: ELECTION_MS / 3 },
  };
  await eventually(`${set} to start`, () => ask(members[0], { replSetInitiate }));
  const isPrimary = (member) =>
    ask(member, { hello: 1 }).then(({ isWritablePrimary }) => (isWritablePrimary ? member : Promise.reject()));
  const primary = () => eventually(`${set} to have a primary`, () => Promise.any(members.map(isPrimary)));
  await primary();
  return { name: set, address: `${set}/${members.map(addressOf).join(',')}`, primary };
}

/** Gives `{ url, routers, sets }`. A set has `primary()`, and a member has `host`, `kill()` and `restart()`. */
export async function deploy(directory) {
  const sets = await Promise.all(Object.entries(SETS).map(([set, size]) => addSet(directory, set, size)));
  const [config, ...shards] = sets;
  const routers = [];
  for (const name of ['router-a', 'router-b'])
    routers.push(await addMember(directory, name, 'mongos', ['--configdb', config.address]));
  for (const router of routers) await router.answers();
  for (const { name, address } of shards) await ask(routers[0], { addShard: address, name });
  return { url: `mongodb://${routers.map(addressOf).join(',')}`, routers, sets };
}
