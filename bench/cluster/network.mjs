// Hosts on this machine: each is a network namespace, joined to a bridge by a veth pair. The bridge is in a namespace
// too, so nothing can reach the machine's own network, and all of it goes when the benchmark ends.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { findProgram } from '../frame/peers.mjs';

const INSIDE = 'WEBTABLE_BENCH_ISOLATED';
const BRIDGE = 'bridge0';
/** Of the process that makes the hosts. */
export const OWN_ADDRESS = '10.77.0.1';

const ip = (words) => execFileSync(findProgram('ip'), words.split(' '));

/** Runs this script again with a network and processes of its own, and returns only there. */
export async function isolate() {
  if (!process.env[INSIDE]) {
    const user = process.getuid() === 0 ? [] : ['--map-root-user'];
    const flags = [...user, '--net', '--pid', '--mount-proc', '--kill-child'];
    const env = { ...process.env, [INSIDE]: '1' };
    const inside = spawn('unshare', [...flags, ...process.argv], { env, stdio: ['pipe', 'inherit', 'inherit'] });
    process.exit((await once(inside, 'exit'))[0] ?? 1);
  }
  // Its input ends with the process outside, however that does.
  process.stdin.on('end', () => process.exit(130)).resume();
  ip('link set lo up');
  ip(`link add name ${BRIDGE} type bridge`);
  ip(`address add ${OWN_ADDRESS}/24 dev ${BRIDGE}`);
  ip(`link set ${BRIDGE} up`);
}

let made = 1;

/** A host with a link of its own. `run` starts a program there, and after `cut` its packets vanish until `mend`. */
export async function addHost(name) {
  const [link, address] = [`link${++made}`, `10.77.0.${made}`];
  const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo; exec sleep infinity']);
  await once(holder.stdout, 'data');
  const entered = ['--target', `${holder.pid}`, '--net'];
  ip(`link add name ${link} type veth peer name eth0 netns ${holder.pid}`);
  ip(`link set ${link} master ${BRIDGE} up`);
  for (const words of ['link set lo up', `address add ${address}/24 dev eth0`, 'link set eth0 up'])
    execFileSync('nsenter', [...entered, findProgram('ip'), ...words.split(' ')]);
  return {
    name,
    address,
    run: (program, args, options) => spawn('nsenter', [...entered, program, ...args], options),
    cut: () => ip(`link set ${link} nomaster`),
    mend: () => ip(`link set ${link} master ${BRIDGE}`),
  };
}
